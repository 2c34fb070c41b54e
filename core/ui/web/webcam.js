// After START, streamlit-webrtc shows a refusal only as the browser's own error, in English.
export default function ({ data }) {
  const timer = setInterval(() => {
    const frame = document.querySelector("iframe[src*=webrtc]")?.contentDocument;
    const alert = frame?.querySelector("[role=alert]");
    const advice = data.advice[alert?.textContent.split(":")[0]];
    if (!advice) return;
    // Only the words are changed: the nodes belong to that frame's React.
    const words = frame.createTreeWalker(alert, NodeFilter.SHOW_TEXT);
    for (let text = advice; words.nextNode(); text = "") words.currentNode.nodeValue = text;
  }, 300);
  return () => clearInterval(timer);
}
