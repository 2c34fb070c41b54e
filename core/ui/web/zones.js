// A snapshot on which rectangles are dragged. Boxes are left, top, right and bottom, from 0 to 1.
const SMALLEST = 0.02;

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function place(element, [left, top, right, bottom]) {
  const edges = { left, top, width: right - left, height: bottom - top };
  for (const [name, share] of Object.entries(edges)) element.style[name] = `${share * 100}%`;
  return element;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const stage = parentElement.querySelector(".stage") ?? add(parentElement, "div", { className: "stage" });
  let zones = data.zones;

  function draw() {
    stage.replaceChildren();
    add(stage, "img", { src: data.picture, alt: data.alt });
    for (const face of data.faces) {
      const box = add(stage, "div", { className: face.good ? "face" : "face faulty" });
      add(place(box, face.box), "span", { textContent: face.label });
    }
    for (const zone of zones) {
      const box = place(add(stage, "div", { className: "zone" }), zone);
      add(box, "button", {
        textContent: "×",
        title: data.remove,
        ariaLabel: data.remove,
        onpointerdown: (event) => event.stopPropagation(),
        onclick: () => save(zones.filter((other) => other !== zone)),
      });
    }
  }

  function save(changed) {
    zones = changed;
    draw();
    setTriggerValue("drawn", { zones });
  }

  function point(event) {
    const { left, top, width, height } = stage.getBoundingClientRect();
    const shares = [(event.clientX - left) / width, (event.clientY - top) / height];
    return shares.map((share) => Math.min(Math.max(share, 0), 1));
  }

  stage.onpointerdown = (down) => {
    if (down.button) return;
    const [x0, y0] = point(down);
    const draft = add(stage, "div", { className: "zone" });
    const zoneTo = (event) => {
      const [x, y] = point(event);
      return [Math.min(x0, x), Math.min(y0, y), Math.max(x0, x), Math.max(y0, y)];
    };
    place(draft, zoneTo(down));
    stage.setPointerCapture(down.pointerId);
    stage.onpointermove = (event) => place(draft, zoneTo(event));
    stage.onpointerup = stage.onpointercancel = (event) => {
      stage.onpointermove = stage.onpointerup = stage.onpointercancel = null;
      draft.remove();
      const zone = zoneTo(event);
      const large = Math.min(zone[2] - zone[0], zone[3] - zone[1]) > SMALLEST;
      if (large && event.type === "pointerup") save([...zones, zone]);
    };
  };
  draw();
}
