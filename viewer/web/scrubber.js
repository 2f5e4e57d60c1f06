// A stack of tracks over one time axis, with the cursor across them all.

/** @import { Cursor } from "./cursor.js" */
/** @import { Child } from "./dom.js" */
import { fill, h, onResize, s } from "./dom.js";
import { clock } from "./format.js";

/**
 * @typedef {object} Axis
 * @property {(at: number) => number} x the middle of a decision's column
 * @property {number} step a column's width
 * @property {number} width
 *
 * @typedef {object} Track
 * @property {Child} label
 * @property {number} height
 * @property {(axis: Axis) => Child} draw
 * @property {(at: number) => Child} [read] the value at the cursor, shown under the label
 * @property {(at: number, axis: Axis) => Child} [mark] drawn on the track at the cursor
 */

/** A young run is not stretched over the whole width. */
const minColumns = 20;
/** How many pixels a finger goes sideways before it scrubs. */
const slack = 8;

export class Scrubber {
  labels = h("div.labels");
  needle = h("div.needle");
  ghost = h("div.ghost");
  lanes = h("div.lanes");
  /** @type {Axis} */
  axis = { x: () => 0, step: 1, width: 0 };
  /** @type {{track: Track, reading: Element, marks: Element}[]} */
  drawn = [];
  /** Where a finger came down, while it may yet mean to scroll the page. @type {PointerEvent | undefined} */
  undecided;

  /**
   * @param {Cursor} cursor
   * @param {() => Track[]} tracks
   * @param {(at: number) => number | undefined} tickAt
   * @param {AbortSignal} signal
   */
  constructor(cursor, tracks, tickAt, signal) {
    this.cursor = cursor;
    this.tracks = tracks;
    this.tickAt = tickAt;
    this.plot = h("div.plot", {
      role: "slider", tabindex: 0, "aria-label": "Decision", "aria-valuemin": 0,
      onpointerdown: (/** @type {PointerEvent} */ event) => {
        this.undecided = event.pointerType === "mouse" ? undefined : event;
        if (!this.undecided) this.plot.setPointerCapture(event.pointerId);
        this.follow(event);
      },
      onpointermove: (/** @type {PointerEvent} */ event) => this.follow(event),
      onpointerup: (/** @type {PointerEvent} */ event) => this.undecided && this.cursor.go(this.columnAt(event)),
    }, this.lanes, this.ghost, this.needle);
    this.element = h("div.scrubber", {}, this.labels, this.plot);
    onResize(this.plot, () => this.plot.clientWidth !== this.axis.width && requestAnimationFrame(() => this.draw()), signal);
    cursor.watch(() => this.point());
  }

  /** @param {PointerEvent} event */
  columnAt(event) {
    return this.cursor.clamp((event.clientX - this.plot.getBoundingClientRect().left) / this.axis.step - 0.5);
  }

  /** @param {PointerEvent} event */
  follow(event) {
    const at = this.columnAt(event);
    const { clientX = 0, clientY = 0 } = this.undecided ?? {};
    if (Math.abs(event.clientX - clientX) > Math.max(slack, Math.abs(event.clientY - clientY))) this.undecided = undefined;
    this.ghost.style.translate = `${this.axis.x(at)}px`;
    if (event.buttons & 1 && !this.undecided) this.cursor.go(at);
  }

  draw() {
    const width = this.plot.clientWidth;
    const step = width / Math.max(this.cursor.last + 1, minColumns);
    this.axis = { x: (at) => (at + 0.5) * step, step, width };
    this.drawn = [this.ruler(), ...this.tracks()].map((track) => ({ track, reading: h("b"), marks: s("g") }));
    fill(this.labels, this.drawn.map(({ track, reading }) => {
      const label = h("div", {}, h("span", {}, track.label), reading);
      label.style.height = `${track.height}px`;
      return label;
    }));
    fill(this.lanes, this.drawn.map(({ track, marks }) => s("svg", { height: track.height }, width > 0 && track.draw(this.axis), marks)));
    this.point();
  }

  point() {
    const { at, last } = this.cursor;
    this.needle.style.translate = `${this.axis.x(at)}px`;
    this.plot.setAttribute("aria-valuenow", String(at));
    this.plot.setAttribute("aria-valuemax", String(last));
    for (const { track, reading, marks } of this.drawn) {
      fill(reading, track.read?.(at));
      fill(marks, track.mark?.(at, this.axis));
    }
  }

  /** @returns {Track} */
  ruler() {
    const draw = (/** @type {Axis} */ { x, step, width }) => {
      const every = [1, 3, 6, 12, 30, 60, 120, 300].find((n) => n * step >= 56) ?? 600;
      return Array.from({ length: Math.floor(this.cursor.last / every) + 1 }, (_, i) => {
        const tick = this.tickAt(i * every);
        const left = x(i * every);
        return tick !== undefined && s("text.scale", { x: left, y: 11, "text-anchor": !i ? "start" : left > width - 16 ? "end" : "middle" }, clock(tick));
      });
    };
    return { label: "", height: 16, draw };
  }
}
