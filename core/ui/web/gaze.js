// The gaze page's overlay: the socket, the hints, the dot, and samples taken with the space bar.

const TICK_MS = 500; // tells the server our time, and notices a camera that has stopped
const CAMERA_OFF_S = 2;
const FADE_AFTER_S = 0.4; // longer than a blink
const HINTS_EVERY_S = 0.4; // slow enough to read
const RERUN_EVERY_MS = 500;
const NOTICE_MS = 8000;
const DOT_RADIUS_PX = 20;

class Overlay {
  data; // these two are renewed by each run of the page
  rerun;
  #panel;
  #layer;
  #stage;
  #socket;
  #map = new ScreenMap();
  #closed = new AbortController();
  #waiting = []; // requests are answered in order
  #watched = new WeakSet();
  #pointer = null;
  #sightS = -Infinity;
  #gazeS = -Infinity;
  #hintsS = -Infinity;
  #hints = "";
  #timers = {};

  constructor(panel, data) {
    this.data = data;
    this.#panel = panel;
    // In the body, since the page's own containers would clip it.
    this.#layer = panel.querySelector("template").content.firstElementChild.cloneNode(true);
    document.body.append(this.#layer);
    this.#stage = new Stage(this.#layer.querySelector(".gaze-stage"), this.#map);
    this.#listen(document, "click", (event) => this.#onClick(event));
    this.#timers.tick = setInterval(() => this.#tick(), TICK_MS);
    this.#tick();
  }

  close() {
    this.#closed.abort();
    Object.values(this.#timers).forEach(clearTimeout);
    this.#stage.cancel();
    this.#socket.close();
    this.#layer.remove();
  }

  get #cameraOn() {
    return nowS() - this.#sightS < CAMERA_OFF_S;
  }

  #tick() {
    if (!this.#socket || this.#socket.readyState === WebSocket.CLOSED) this.#connect();
    this.#send("tick");
    // The camera's frame keeps pointer and key events to itself.
    this.#watch(document, () => ({ x: 0, y: 0 }));
    for (const frame of document.querySelectorAll("iframe")) {
      if (frame.contentDocument) this.#watch(frame.contentDocument, () => frame.getBoundingClientRect());
    }
    if (!this.#cameraOn) this.#onSight({ hints: [[null, this.data.texts.off]] });
  }

  #watch(page, corner) {
    if (this.#watched.has(page)) return;
    this.#watched.add(page);
    this.#listen(page, "mousemove", ({ clientX, clientY, screenX, screenY }) => {
      const { x, y } = corner();
      this.#pointer = [clientX + x, clientY + y];
      if (page === document) this.#map.learn({ clientX, clientY, screenX, screenY });
    });
    for (const type of ["keydown", "keyup"]) this.#listen(page, type, (event) => this.#onKey(event));
  }

  #listen(target, type, handler) {
    target.addEventListener(type, handler, { capture: true, signal: this.#closed.signal });
  }

  #connect() {
    const address = new URL(this.data.path, location.href.replace(/^http/, "ws"));
    this.#socket = new WebSocket(address, this.data.token);
    this.#socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.kind !== "sight") return this.#waiting.shift()(message);
      this.#sightS = nowS();
      this.#onSight(message);
    };
    this.#socket.onclose = () => {
      for (const settle of this.#waiting.splice(0)) settle({ problem: this.data.texts.offline });
    };
  }

  #send(kind, shown = []) {
    if (this.#socket.readyState !== WebSocket.OPEN) return false;
    const screen_px = [screen.width, screen.height];
    this.#socket.send(JSON.stringify({ kind, shown, screen_px, sent_s: nowS() }));
    return true;
  }

  async #ask(kind, shown) {
    if (!this.#send(kind, shown)) throw new Error(this.data.texts.offline);
    const answer = await new Promise((settle) => this.#waiting.push(settle));
    if (answer.problem) throw new Error(answer.problem);
    return answer;
  }

  #onSight({ hints, crop, gaze, calibrated }) {
    const dot = this.#layer.querySelector(".gaze-dot");
    if (gaze) {
      this.#gazeS = nowS();
      const inside = (at, side) => Math.min(Math.max(at, DOT_RADIUS_PX), side - DOT_RADIUS_PX);
      const [x, y] = this.#map.toPage(gaze);
      place(dot, [inside(x, innerWidth), inside(y, innerHeight)]);
    }
    dot.classList.toggle("on", Boolean(calibrated) && nowS() - this.#gazeS < FADE_AFTER_S);
    this.#stage.faceSeen = Boolean(crop);
    this.#showCrop(crop);
    if (nowS() - this.#hintsS > HINTS_EVERY_S) this.#showHints(hints);
  }

  #showCrop(crop) {
    const figure = this.#panel.querySelector(".gaze-crop");
    figure.hidden = !crop;
    if (!crop || this.#stage.busy) return;
    const canvas = figure.querySelector("canvas");
    const rgb = atob(crop);
    const image = new ImageData(canvas.width, canvas.height);
    image.data.fill(255);
    for (let i = 0; i < rgb.length; i++) image.data[i + Math.floor(i / 3)] = rgb.charCodeAt(i);
    canvas.getContext("2d").putImageData(image, 0, 0);
  }

  #showHints(hints) {
    this.#hintsS = nowS();
    if (String(hints) === this.#hints) return;
    this.#hints = String(hints);
    this.#panel.querySelector("figcaption").textContent = this.data.texts.crop;
    const items = hints.map(([good, textContent]) => {
      const className = good === null ? "" : good ? "good" : "poor";
      return Object.assign(document.createElement("li"), { textContent, className });
    });
    this.#panel.querySelector(".gaze-hints").replaceChildren(...items);
  }

  #onKey(event) {
    // By the page's word too, so that a press while frames stall is answered like any other.
    if (event.code !== "Space" || !(this.#cameraOn || this.data.playing)) return;
    // Otherwise the key would also scroll the page, or press the camera's Stop button.
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "keyup" || event.repeat || this.#stage.busy) return;
    if (!this.#pointer) return this.#notify(this.data.texts.pointer);
    // Each frame counts time from its own origin.
    const pressedS = (event.view.performance.timeOrigin + event.timeStamp - performance.timeOrigin) / 1000;
    const at = this.#pointer;
    const press = { place: this.#map.toScreen(at), start_s: pressedS, end_s: pressedS };
    this.#conclude(this.#ask("sample", [press]).then(() => this.#pulse(at)));
  }

  #onClick(event) {
    const holder = event.target.closest("button")?.closest('[class*="st-key-gaze_task_"]');
    if (!holder || this.#stage.busy) return;
    const rounds = this.data.tasks[holder.className.match(/st-key-gaze_task_(\w+)/)[1]];
    const theme = getComputedStyle(this.#panel);
    this.#layer.style.setProperty("--ground", theme.getPropertyValue("--st-background-color"));
    this.#layer.style.setProperty("--ink", theme.getPropertyValue("--st-text-color"));
    this.#notify("");
    this.#conclude(this.#stage.run(rounds, this.data.texts, (...request) => this.#ask(...request)));
  }

  async #conclude(work) {
    await work.catch((error) => this.#notify(error.message));
    if (this.#closed.signal.aborted) return;
    this.#timers.rerun ??= setTimeout(() => {
      this.#timers.rerun = null;
      this.rerun();
    }, RERUN_EVERY_MS);
  }

  #pulse(at) {
    const ring = Object.assign(document.createElement("div"), { className: "gaze-pulse" });
    place(ring, at);
    this.#layer.append(ring);
    ring.animate({ scale: [0.3, 1.3], opacity: [1, 0] }, 400).onfinish = () => ring.remove();
  }

  #notify(text) {
    const notice = this.#layer.querySelector(".gaze-notice");
    Object.assign(notice, { textContent: text, hidden: !text });
    clearTimeout(this.#timers.notice);
    this.#timers.notice = setTimeout(() => (notice.hidden = true), NOTICE_MS);
  }
}

const overlays = new WeakMap();

export default function ({ parentElement, data, setTriggerValue }) {
  if (!overlays.has(parentElement)) overlays.set(parentElement, new Overlay(parentElement, data));
  const overlay = overlays.get(parentElement);
  Object.assign(overlay, { data, rerun: () => setTriggerValue("changed", true) });
  return () => {
    overlay.close();
    overlays.delete(parentElement);
  };
}
