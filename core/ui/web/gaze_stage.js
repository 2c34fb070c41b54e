// Plays a full-screen task, and notes where and when each dot or picture was shown.

class Stage {
  #root;
  #map;
  #texts;
  #stop = null;

  constructor(root, map) {
    this.#root = root;
    this.#map = map;
  }

  get busy() {
    return this.#stop !== null;
  }

  set faceSeen(seen) {
    if (!this.busy) return;
    const reading = !this.#part(".gaze-text").hidden;
    this.#part(".gaze-footer").textContent = !seen ? this.#texts.lost : reading ? this.#texts.leave : "";
  }

  // `ask` sends a request and gives its answer. Rejects with a message for the user.
  async run(rounds, texts, ask) {
    this.#texts = texts;
    const stop = (this.#stop = new AbortController());
    const cancel = () => stop.abort(new Error(texts.cancelled));
    const options = { signal: stop.signal };
    document.addEventListener("visibilitychange", cancel, options);
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || cancel(), options);
    document.addEventListener("keydown", (event) => event.key === "Escape" && cancel(), options);
    this.#root.hidden = false;
    try {
      // Where full screen is refused, as on an iPhone, the task fills the window instead.
      await this.#root.requestFullscreen?.().catch(() => {});
      for (const { kind, steps } of rounds) {
        if (steps.some((step) => step.poster)) {
          this.#part("img").src = `data:image/jpeg;base64,${(await ask("poster")).jpeg}`;
        }
        await ask(kind, await this.#play(steps));
      }
    } finally {
      this.cancel();
      this.#stop = null;
      this.#show(null);
      this.#root.hidden = true;
      if (document.fullscreenElement) document.exitFullscreen();
    }
  }

  cancel() {
    this.#stop?.abort(new Error(this.#texts.cancelled));
  }

  async #play(steps) {
    const totalS = steps.reduce((sum, step) => sum + step.seconds, 0);
    this.#part(".gaze-progress").animate({ scale: ["0 1", "1 1"] }, totalS * 1000);
    const shown = [];
    for (const step of steps) {
      const places = step.dot ? this.#dot(step) : step.poster ? this.#poster() : this.#text(step);
      const start_s = nowS() + (step.settle ?? 0);
      await this.#wait(step.seconds);
      shown.push(...places.map((at) => ({ place: this.#map.toScreen(at), start_s, end_s: nowS() })));
    }
    this.#show(null);
    return shown;
  }

  #text({ text }) {
    this.#show(".gaze-text").textContent = text;
    return [];
  }

  #dot({ dot: [x, y], seconds }) {
    const target = this.#show(".gaze-target");
    const at = [x * innerWidth, y * innerHeight];
    place(target, at);
    // Shrinking draws the eyes to its middle.
    target.animate({ scale: [1.2, 0.5] }, { duration: seconds * 1000, fill: "forwards" });
    return [at];
  }

  #poster() {
    const { naturalWidth: width, naturalHeight: height } = this.#show("img");
    const scale = Math.min(innerWidth / width, innerHeight / height);
    return [-scale, scale].map((way) => [(innerWidth + way * width) / 2, (innerHeight + way * height) / 2]);
  }

  #show(selector) {
    for (const part of ["img", ".gaze-text", ".gaze-target"]) this.#part(part).hidden = part !== selector;
    return selector && this.#part(selector);
  }

  #part(selector) {
    return this.#root.querySelector(selector);
  }

  #wait(seconds) {
    const { signal } = this.#stop;
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      setTimeout(resolve, seconds * 1000);
      signal.addEventListener("abort", () => reject(signal.reason));
    });
  }
}
