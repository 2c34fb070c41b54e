// The camera without WebRTC: each frame goes up a socket as a JPEG, and comes back drawn on.

const IN_FLIGHT = 2; // frames beyond these are skipped, so a slow link costs frames, not delay
const IDLE_MS = 100;
const RECONNECT_MS = 1000;
const QUALITY = 0.85;

class Relay {
  data; // these two are renewed by each run of the page
  tell;
  #root;
  #camera = null; // aborted when the camera stops
  #socket;
  #waiting = 0;
  #sentMs = 0;
  #scratch = document.createElement("canvas");

  constructor(root) {
    this.#root = root;
    this.#part("button").onclick = () => (this.#camera ? this.stop() : this.start(this.#part("select").value));
    this.#part("select").onchange = ({ target }) => this.#camera && this.start(target.value);
  }

  label() {
    this.#part("button").textContent = this.data.texts[this.#camera ? "stop" : "start"];
    this.#part("select").ariaLabel = this.data.texts.select_device;
  }

  explain(text) {
    Object.assign(this.#part(".relay-problem"), { textContent: text, hidden: !text });
  }

  async start(deviceId) {
    if (!navigator.mediaDevices) return this.explain(this.data.texts.media_api_not_available);
    this.release();
    const { signal } = (this.#camera = new AbortController());
    this.explain("");
    this.label();
    try {
      const video = { ...this.data.wishes, ...(deviceId && { deviceId: { exact: deviceId } }) };
      const stream = await navigator.mediaDevices.getUserMedia({ video });
      const [track] = stream.getTracks();
      if (signal.aborted) return track.stop();
      signal.addEventListener("abort", () => track.stop());
      track.onended = () => this.stop(this.data.advice.NotFoundError);
      await Object.assign(this.#part("video"), { srcObject: stream }).play();
      await this.#listCameras(track.getSettings().deviceId);
    } catch (error) {
      if (!signal.aborted) this.stop(this.data.advice[error.name] ?? String(error));
    }
    if (signal.aborted) return;
    this.#connect(signal);
    this.#capture(signal);
    this.tell(true);
  }

  stop(problem = "") {
    this.release();
    this.explain(problem);
    this.label();
    this.tell(false);
  }

  release() {
    this.#camera?.abort();
    this.#camera = null;
    this.#socket?.close();
    this.#part("canvas").hidden = true;
  }

  async #listCameras(current) {
    const cameras = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
    const options = cameras.map(({ label, deviceId }) => new Option(label, deviceId, false, deviceId === current));
    this.#part("select").replaceChildren(...options);
    this.#part("select").hidden = cameras.length < 2;
  }

  #connect(signal) {
    if (signal.aborted) return;
    const address = new URL(this.data.path, location.href.replace(/^http/, "ws"));
    const socket = (this.#socket = new WebSocket(address, this.data.token));
    this.#waiting = 0;
    socket.onopen = () => this.explain("");
    socket.onmessage = async ({ data }) => {
      this.#waiting--;
      const picture = await createImageBitmap(data);
      const canvas = this.#part("canvas");
      if (canvas.width !== picture.width) canvas.width = picture.width;
      if (canvas.height !== picture.height) canvas.height = picture.height;
      canvas.getContext("bitmaprenderer").transferFromImageBitmap(picture);
      canvas.hidden = signal.aborted;
    };
    socket.onclose = () => {
      if (signal.aborted) return;
      this.explain(this.data.offline);
      setTimeout(() => this.#connect(signal), RECONNECT_MS);
    };
  }

  #capture(signal) {
    const video = this.#part("video");
    const onFrame = () => {
      if (signal.aborted) return;
      video.requestVideoFrameCallback(onFrame);
      this.#send();
    };
    onFrame();
    // A hidden tab announces no frames and its timers crawl, but a worker's keep going.
    const source = URL.createObjectURL(new Blob([`setInterval(() => postMessage(0), ${IDLE_MS})`]));
    const clock = new Worker(source);
    clock.onmessage = () => performance.now() - this.#sentMs > 1.5 * IDLE_MS && this.#send();
    signal.addEventListener("abort", () => (clock.terminate(), URL.revokeObjectURL(source)));
  }

  #send() {
    const video = this.#part("video");
    if (this.#socket.readyState !== WebSocket.OPEN || this.#waiting >= IN_FLIGHT || !video.videoWidth) return;
    this.#waiting++;
    this.#sentMs = performance.now();
    const scale = Math.min(1, this.data.longest / Math.max(video.videoWidth, video.videoHeight));
    const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.floor(side * scale));
    Object.assign(this.#scratch, { width, height });
    this.#scratch.getContext("2d", { alpha: false, willReadFrequently: true }).drawImage(video, 0, 0, width, height);
    // toBlob waits for the page to be idle, which can take a second.
    const jpeg = atob(this.#scratch.toDataURL("image/jpeg", QUALITY).split(",")[1]);
    const message = new Uint8Array(4 + jpeg.length);
    new DataView(message.buffer).setUint32(0, this.#sentMs);
    for (let i = 0; i < jpeg.length; i++) message[4 + i] = jpeg.charCodeAt(i);
    this.#socket.send(message);
  }

  #part(selector) {
    return this.#root.querySelector(selector);
  }
}
