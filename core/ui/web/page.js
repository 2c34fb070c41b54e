// On every page: translates Streamlit's own words, and clears a tab that has been signed out.

const ASK_MS = 3000;
const STREAMLITS_OWN = `
  [data-testid=stFileUploaderDropzone], [data-testid=InputInstructions], [role=listbox],
  [role=menu], [role=dialog], [role=tooltip], [data-testid=stStatusWidget], a[href^="#"]`;

let patterns = [];
const replaced = new WeakMap();

function pattern([english, translation]) {
  const parts = english.split(/\{\w+\}/).map((part) => part.replace(/[^\w\s]/g, "\\$&"));
  return [new RegExp(`^${parts.join("(.+)")}$`), translation.replace(/\{\w+\}/, "$$1")];
}

// Only the words are changed: the nodes belong to React.
function translate() {
  for (const place of document.querySelectorAll(STREAMLITS_OWN)) {
    const words = document.createTreeWalker(place, NodeFilter.SHOW_TEXT);
    for (let node; (node = words.nextNode()); ) {
      const before = replaced.get(node);
      const english = before?.shown === node.nodeValue ? before.english : node.nodeValue;
      const match = patterns.find(([wanted]) => wanted.test(english));
      const shown = match ? english.replace(...match) : english;
      if (shown === node.nodeValue) continue;
      replaced.set(node, { english, shown });
      node.nodeValue = shown;
    }
  }
}

async function reloadIfSignedOut(path) {
  const answer = await fetch(path, { cache: "no-store" }).then((r) => r.text(), () => null);
  if (answer === "no") location.reload();
}

let stop;

export default function ({ data }) {
  stop?.();
  document.documentElement.lang = data.language;
  patterns = Object.entries(data.texts).map(pattern);
  translate();
  const changes = new MutationObserver(translate);
  if (patterns.length) changes.observe(document.body, { subtree: true, childList: true, characterData: true });
  const timer = data.signedInPath && setInterval(reloadIfSignedOut, ASK_MS, data.signedInPath);
  return (stop = () => {
    changes.disconnect();
    clearInterval(timer);
  });
}
