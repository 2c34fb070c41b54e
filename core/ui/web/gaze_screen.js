// Gaze is measured on the screen, not in the window, so moving or resizing the window spoils nothing.

// Pointer events have whole-pixel coordinates, so the zoom is read over a move at least this long.
const ZOOM_BASE_PX = 200;
// A larger gap beside the usable area is another monitor, not a task bar.
const TASK_BAR_PX = 200;

class ScreenMap {
  #zoom = 1;
  #anchor = null; // a place known both in the page and on the screen

  // Browsers tell exactly where the page lies only through pointer events.
  learn({ clientX, clientY, screenX, screenY }) {
    const anchor = this.#validAnchor();
    if (anchor && Math.abs(clientX - anchor.clientX) < ZOOM_BASE_PX) return;
    if (anchor) this.#zoom = Math.abs((screenX - anchor.screenX) / (clientX - anchor.clientX)) || 1;
    this.#anchor = { clientX, clientY, screenX, screenY, layout: this.#layout() };
  }

  toScreen([x, y]) {
    const { left, top, zoom } = this.#frame();
    return [(left + x * zoom) / screen.width, (top + y * zoom) / screen.height];
  }

  toPage([x, y]) {
    const { left, top, zoom } = this.#frame();
    return [(x * screen.width - left) / zoom, (y * screen.height - top) / zoom];
  }

  #layout() {
    return [innerWidth, innerHeight, screenX, screenY].join();
  }

  #validAnchor() {
    return this.#anchor?.layout === this.#layout() ? this.#anchor : null;
  }

  #frame() {
    if (document.fullscreenElement || innerHeight === screen.height) {
      const zoom = screen.width / innerWidth;
      return { left: 0, top: screen.height - innerHeight * zoom, zoom };
    }
    const zoom = this.#zoom;
    const anchor = this.#validAnchor();
    const [left, top] = anchor
      ? [anchor.screenX - anchor.clientX * zoom, anchor.screenY - anchor.clientY * zoom]
      : [screenX + (outerWidth - innerWidth * zoom) / 2, screenY + outerHeight - innerHeight * zoom];
    const [x, y] = [screen.availLeft, screen.availTop].map((gap) =>
      gap < 0 || gap > TASK_BAR_PX ? gap : 0,
    );
    return { left: left - x, top: top - y, zoom };
  }
}

const nowS = () => performance.now() / 1000;

function place(element, [x, y]) {
  element.style.translate = `${x}px ${y}px`;
}
