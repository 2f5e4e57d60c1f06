// Which part of the map is in view. Two maps that share a camera move together.

/** @import { Point } from "./grid.js" */
import { h } from "./dom.js";
import { iconButton } from "./widgets.js";

const minZoom = 0.4;
const maxZoom = 12;

export class Camera {
  zoom = 1;
  /** The view's offset from the middle of the land, in tiles. */
  pan = { x: 0, y: 0 };
  /** @type {(() => void)[]} */
  listeners = [];

  /**
   * How to get from tiles to the pixels of an element: multiply by scale, then add x and y.
   * @param {{left: number, top: number, right: number, bottom: number}} land
   * @param {{width: number, height: number}} size
   */
  view(land, { width, height }) {
    const scale = this.zoom * 0.92 * Math.min(width / (land.right - land.left || 1), height / (land.bottom - land.top || 1));
    return {
      scale,
      x: width / 2 - ((land.left + land.right) / 2 + this.pan.x) * scale,
      y: height / 2 - ((land.top + land.bottom) / 2 + this.pan.y) * scale,
    };
  }

  /** @param {Point} by in tiles */
  move(by) {
    this.pan = { x: this.pan.x + by.x, y: this.pan.y + by.y };
    for (const draw of this.listeners) draw();
  }

  /** @param {number} factor @param {Point} [about] the point that stays put, in tiles from the middle of the view */
  magnify(factor, about = { x: 0, y: 0 }) {
    const before = this.zoom;
    this.zoom = Math.max(minZoom, Math.min(maxZoom, before * factor));
    const share = 1 - before / this.zoom;
    this.move({ x: about.x * share, y: about.y * share });
  }

  reset() {
    this.zoom = 1;
    this.move({ x: -this.pan.x, y: -this.pan.y });
  }

  /**
   * Lets the pointer steer over an element, and returns buttons that do the same.
   * @param {SVGElement} element
   * @param {() => number} scale its pixels for each tile
   */
  attach(element, scale) {
    const offset = (/** @type {MouseEvent} */ event) => {
      const box = element.getBoundingClientRect();
      return { x: (event.clientX - box.left - box.width / 2) / scale(), y: (event.clientY - box.top - box.height / 2) / scale() };
    };
    element.addEventListener("wheel", (event) => {
      // Where the page scrolls, the plain wheel is the page's.
      if (!event.ctrlKey && document.documentElement.scrollHeight > innerHeight) return;
      event.preventDefault();
      this.magnify(Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 150), offset(event));
    }, { passive: false });
    element.addEventListener("dblclick", (event) => this.magnify(2, offset(event)));
    element.addEventListener("pointerdown", (event) => element.setPointerCapture(event.pointerId));
    element.addEventListener("pointermove", (event) => {
      if (event.buttons && (event.pointerType === "mouse" || this.zoom > 1)) this.move({ x: -event.movementX / scale(), y: -event.movementY / scale() });
    });
    this.listeners.push(() => element.classList.toggle("zoomed", this.zoom > 1));
    return h("div.zoom", {}, iconButton("plus", "Zoom in", () => this.magnify(1.6)),
      iconButton("minus", "Zoom out", () => this.magnify(1 / 1.6)), iconButton("fit", "Reset the view", () => this.reset()));
  }
}
