// Watches streamlit-webrtc's frame: translates its refusals, and takes over if it cannot connect.

const LOOK_MS = 250;
const CONNECT_MS = 4000; // from the server's answer; a path that works is found in a fraction of it
const ANSWER_MS = 20000; // the server gives up on its ICE servers before this

class Webcam {
  #root;
  #timer;
  #watched = new WeakSet();
  #attempt = null;

  constructor(root) {
    this.#root = root;
    this.relay = new Relay(root);
    this.#timer = setInterval(() => this.#look(), LOOK_MS);
    // One failure holds for both camera pages, until the tab is reloaded.
    root.hidden = Boolean(window.RTCPeerConnection) && isSecureContext && !window.webrtcFailed;
  }

  close() {
    clearInterval(this.#timer);
    this.relay.release();
  }

  #look() {
    const frame = document.querySelector(".st-key-webcam iframe")?.contentWindow;
    if (!frame?.RTCPeerConnection) return;
    this.#watch(frame.RTCPeerConnection.prototype);
    this.#translate(frame.document);
    if (this.#attempt) this.#judge(frame.document);
  }

  // The frame tells nobody how its connection fares, so we note each one that it makes.
  #watch(connections) {
    if (this.#watched.has(connections)) return;
    this.#watched.add(connections);
    const webcam = this;
    for (const [step, allowedMs] of [["setLocalDescription", ANSWER_MS], ["setRemoteDescription", CONNECT_MS]]) {
      const original = connections[step];
      connections[step] = function (...given) {
        webcam.#note(this, allowedMs);
        return original.apply(this, given);
      };
    }
  }

  #note(connection, allowedMs) {
    const track = connection.getSenders()[0]?.track;
    const deviceId = track?.getSettings().deviceId;
    const attempt = (this.#attempt = { track, deviceId, deadlineMs: performance.now() + allowedMs });
    connection.oniceconnectionstatechange = () => {
      // A path was found; only a busy server's handshake remains.
      if (connection.iceConnectionState === "connected") attempt.deadlineMs += ANSWER_MS;
    };
    connection.onconnectionstatechange = () => {
      attempt.failed ||= connection.connectionState === "failed";
      if (connection.connectionState === "connected") this.#attempt = null;
    };
  }

  #judge(page) {
    const { track, deviceId, deadlineMs, failed } = this.#attempt;
    const stoppedByUser = !failed && track?.readyState !== "live";
    if (!failed && !stoppedByUser && performance.now() < deadlineMs) return;
    this.#attempt = null;
    if (stoppedByUser) return;
    const buttons = [...page.querySelectorAll("button")];
    buttons.find((button) => button.textContent === this.relay.data.texts.stop)?.click();
    window.webrtcFailed = true;
    this.#root.hidden = false;
    // Keys would go on to the frame, which hears none while it is hidden.
    if (document.activeElement?.contentDocument === page) this.#root.querySelector("button").focus();
    this.relay.start(deviceId);
  }

  // After START, the frame shows a refusal only as the browser's own error, in English.
  #translate(page) {
    const alert = page.querySelector("[role=alert]");
    const advice = this.relay.data.advice[alert?.textContent.split(":")[0]];
    if (!advice) return;
    // Only the words are changed: the nodes belong to that frame's React.
    const words = page.createTreeWalker(alert, NodeFilter.SHOW_TEXT);
    for (let text = advice; words.nextNode(); text = "") words.currentNode.nodeValue = text;
  }
}

const webcams = new WeakMap();

export default function ({ parentElement, data, setStateValue }) {
  if (!webcams.has(parentElement)) webcams.set(parentElement, new Webcam(parentElement.querySelector(".relay")));
  const webcam = webcams.get(parentElement);
  Object.assign(webcam.relay, { data, tell: (playing) => setStateValue("playing", playing) });
  webcam.relay.label();
  if (!isSecureContext) webcam.relay.explain(data.texts.media_api_not_available);
  return () => {
    webcam.close();
    webcams.delete(parentElement);
  };
}
