// The map at one moment: territory, structures, names and the targets of actions.

/** @import { Scene } from "./aims.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Story } from "./story.js" */
/** @import { Frame } from "./types.js" */
import { aims } from "./aims.js";
import { commandFor } from "./command.js";
import { fill, h, onResize, refill, s } from "./dom.js";
import { emptyLand, firstPlayer, Grid } from "./grid.js";
import { offline } from "./source.js";

/** Units are told apart by shape; their colour is their owner's. @type {Record<string, string>} */
const shapes = {
  City: "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  Port: "M0-4.5 4.5 0 0 4.5-4.5 0z",
  Factory: "M-3.5-3.5h7v7h-7z",
  "Defense Post": "M-3.5-4h7v4.5L0 4.5-3.5.5z",
  "Missile Silo": "M0-5 4.5 4h-9z",
  "SAM Launcher": "M0 5 4.5-4h-9z",
  Warship: "M-6-1h4v-2.5h4V-1h4L3.5 3h-7z",
  Transport: "M-5-2H5L2.5 2.5h-5z",
};
const otherShape = "M-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0";

/** @param {string} type */
const shapeOf = (type) => (Object.hasOwn(shapes, type) ? shapes[type] : otherShape);

export class MapView {
  world = s("g");
  coast = s("path.coast");
  territories = s("g.territories");
  marks = s("g");
  canvas = s("svg.map", { role: "img", "aria-label": "Map of the match" }, this.world, this.marks);
  hover = h("div.hover");
  legend = h("div.legend");
  missing = h("div.missing");
  view = { scale: 1, x: 0, y: 0 };
  size = { width: 0, height: 0 };
  at = 0;
  /** @type {{frame: Frame, grid: Grid, centres: ReturnType<Grid["centres"]>} | undefined} */
  shown;
  /** @type {ReturnType<Grid["bounds"]> | undefined} */
  land;

  /** @param {Story} story @param {Camera} camera @param {AbortSignal} signal */
  constructor(story, camera, signal) {
    this.story = story;
    this.camera = camera;
    this.world.append(this.coast, this.territories);
    const credit = story.run.setup.game !== "practice" && h("div.credit", {}, "Map: OpenFront");
    this.element = h("div.stage", {}, this.canvas, this.hover, credit, this.legend, camera.attach(this.canvas, () => this.view.scale), this.missing);
    camera.listeners.push(() => this.place());
    onResize(this.element, () => {
      this.size = this.element.getBoundingClientRect();
      this.place();
    }, signal);
    this.canvas.addEventListener("pointermove", (event) => this.identify(event));
    this.canvas.addEventListener("pointerleave", () => fill(this.hover));
  }

  /** @param {number} at */
  show(at) {
    this.at = at;
    const frame = this.story.moments[at]?.board.frame;
    this.element.classList.toggle("blank", !frame);
    if (!frame) return this.explain();
    if (frame !== this.shown?.frame) this.trace(frame);
    this.place();
  }

  explain() {
    const { run, moments } = this.story;
    this.shown = undefined;
    if (moments.some(({ board }) => board.frame)) fill(this.missing, h("p", {}, "No map was recorded at this moment."));
    else if (!moments.length) fill(this.missing, h("p", {}, run.status === "running" ? "Waiting for the first decision…" : "The match never began."));
    else refill(this.missing, h("h2", {}, "This run has no map"), !offline && [h("p", {}, "Verifying replays it on the game's engine and records one."), commandFor(run, "verify")]);
  }

  /** @param {Frame} frame */
  trace(frame) {
    const { width = 0, height = 0 } = this.story.run.setup;
    const grid = new Grid(frame, width, height);
    this.shown = { frame, grid, centres: grid.centres() };
    if (!this.land && grid.land.length) {
      // The first frame decides, so that the view is the same wherever the page opens.
      const first = this.story.moments.find(({ board }) => board.frame)?.board.frame ?? frame;
      this.land = new Grid(first, width, height).bounds();
      this.coast.setAttribute("d", grid.coast());
    }
    fill(this.territories, [...grid.outlines()].map(([value, d]) => value >= firstPlayer && s(`path.${this.story.colour(value - firstPlayer)}`, { d })));
    const types = new Set(frame.units?.map((unit) => unit.type));
    fill(this.legend, [...types].sort().map((type) => h("span", {}, s("svg", { viewBox: "-7 -7 14 14" }, s("path", { d: shapeOf(type) })), type)));
  }

  /** Draws all that depends on the camera. Marks keep their size at any zoom. */
  place() {
    if (!this.shown || !this.land || !this.size.width) return;
    const { frame, grid, centres } = this.shown;
    const { scale, x, y } = (this.view = this.camera.view(this.land, this.size));
    const width = this.story.run.setup.width ?? 1;
    this.world.setAttribute("transform", `translate(${x} ${y}) scale(${(scale * frame.cell) / 2})`);
    /** @type {Scene} */
    const scene = {
      grid, centres, own: firstPlayer + this.story.own,
      locate: (tile) => ({ x: (tile % width) + 0.5, y: Math.floor(tile / width) + 0.5 }),
      project: (p) => ({ x: p.x * scale + x, y: p.y * scale + y }),
    };
    const size = Math.max(0.6, Math.min(1.2, Math.sqrt(scale * 3)));
    const units = (frame.units ?? []).map(({ type, owner, tile }) => {
      const p = scene.project(scene.locate(tile));
      return s(`path.unit.${this.story.colour(owner)}`, { d: shapeOf(type), transform: `translate(${p.x} ${p.y}) scale(${size})` },
        s("title", {}, `${type} of ${this.story.name(owner)}`));
    });
    fill(this.marks, units, this.names(centres, scene), aims(this.story.decisions[this.at]?.actions ?? [], scene));
  }

  /** Names the main players and whoever else has room, as far as the names do not collide. @param {ReturnType<Grid["centres"]>} centres @param {Scene} scene */
  names(centres, { own, project }) {
    /** @type {{x: number, y: number, half: number}[]} */
    const taken = [];
    const rank = (/** @type {number} */ value) => Number(value === own) + Number(value - firstPlayer in this.story.seats);
    const byRank = [...centres].sort((a, b) => rank(b[0]) - rank(a[0]) || b[1].depth - a[1].depth);
    return byRank.map(([value, centre]) => {
      const player = value - firstPlayer;
      const name = player in this.story.players && this.story.name(player);
      const room = centre.depth * this.view.scale;
      if (!name || (room < 16 && !this.story.cast.includes(player))) return false;
      const { x, y } = project(centre);
      // A name goes beside a territory that it would hide.
      const box = { x, y: room < 9 ? y - room - 13 : y, half: name.length * 3.4 };
      if (taken.some((other) => Math.abs(other.y - box.y) < 14 && Math.abs(other.x - x) < other.half + box.half)) return false;
      taken.push(box);
      return s(value === own ? "text.name.own" : "text.name", { x, y: box.y }, name);
    });
  }

  /** @param {PointerEvent} event */
  identify(event) {
    const box = this.canvas.getBoundingClientRect();
    const point = { x: (event.clientX - box.left - this.view.x) / this.view.scale, y: (event.clientY - box.top - this.view.y) / this.view.scale };
    const value = this.shown?.grid.valueAt(point);
    const player = (value ?? 0) - firstPlayer;
    const owner = value === emptyLand ? "Empty land" : player in this.story.players && this.story.name(player);
    fill(this.hover, owner && [h("b", {}, owner), ` ${Math.floor(point.x)}, ${Math.floor(point.y)}`]);
  }
}
