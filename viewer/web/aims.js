// Draws what a decision's actions were aimed at, over the map.

/** @import { Grid, Point } from "./grid.js" */
/** @import { Played } from "./types.js" */
import { s } from "./dom.js";
import { emptyLand, firstPlayer, nearest, water } from "./grid.js";
import { stateOf } from "./story.js";

/**
 * @typedef {object} Scene
 * @property {Grid} grid
 * @property {number} own the cell value of the player who acts
 * @property {Map<number, Point>} centres by cell value
 * @property {(tile: number) => Point} locate
 * @property {(point: Point) => Point} project from tiles to pixels
 */

/** A line that reads on any colour. @param {string} d @param {string} style */
export const stroke = (d, style = "") => s(`g.stroke.${style}`, {}, s("path.halo", { d }), s("path.ink", { d }));

/** @param {Point} p @param {number} r */
export const ring = (p, r) => `M${p.x - r} ${p.y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** @param {Point} from @param {Point} to in pixels */
export function arrow(from, to, style = "", bend = 0) {
  const via = { x: (from.x + to.x) / 2 + (to.y - from.y) * bend, y: (from.y + to.y) / 2 - (to.x - from.x) * bend };
  const angle = Math.atan2(to.y - via.y, to.x - via.x);
  const barb = (/** @type {number} */ turn) => `${to.x - 9 * Math.cos(angle + turn)} ${to.y - 9 * Math.sin(angle + turn)}`;
  return [stroke(`M${from.x} ${from.y}Q${via.x} ${via.y} ${to.x} ${to.y}`, style), stroke(`M${barb(0.45)}L${to.x} ${to.y}L${barb(-0.45)}Z`, "head")];
}

/** An attack pushes along the whole front, so the front is lit, with one arrow across it. @param {Scene} scene @param {number} other */
function push({ grid, own, centres, project }, other) {
  const edges = grid.front(own, other);
  const mean = (/** @type {number[]} */ values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  // Leaning east keeps the arrow of a tiny territory clear of the name above it.
  const middle = nearest(edges, { x: mean(edges.map((e) => e.x)) + grid.cell, y: mean(edges.map((e) => e.y)) });
  if (!middle) {
    // A front can be thinner than a cell.
    const [from, to] = [centres.get(own), centres.get(other)];
    return from && to && other !== emptyLand ? arrow(project(from), project(to), "", 0.15) : [];
  }
  const near = edges.filter((e) => Math.hypot(e.x - middle.x, e.y - middle.y) < 8 * grid.cell);
  const [dx, dy] = [mean(near.map((e) => e.dx)), mean(near.map((e) => e.dy))];
  const angle = Math.hypot(dx, dy) > 0.1 ? Math.atan2(dy, dx) : Math.atan2(middle.dy, middle.dx);
  const at = project(middle);
  const along = (/** @type {number} */ px) => ({ x: at.x + px * Math.cos(angle), y: at.y + px * Math.sin(angle) });
  const dots = edges.map(project).map((p) => `M${p.x.toFixed(1)} ${p.y.toFixed(1)}h0`).join("");
  return [s("path.front", { d: dots }), ...arrow(along(-12), along(22))];
}

/** Stops a line short of the names at its ends. @param {Point} from @param {Point} to in pixels @returns {[Point, Point]} */
function inset(from, to) {
  const share = Math.min(0.25, 14 / (Math.hypot(to.x - from.x, to.y - from.y) || 1));
  const [dx, dy] = [(to.x - from.x) * share, (to.y - from.y) * share];
  return [{ x: from.x + dx, y: from.y + dy }, { x: to.x - dx, y: to.y - dy }];
}

/** A short crossing is drawn from further back, or it would be all arrowhead. @param {Point} from @param {Point} to in pixels */
function voyage(from, to) {
  const stretch = Math.max(1, 36 / (Math.hypot(to.x - from.x, to.y - from.y) || 1));
  return arrow({ x: to.x + (from.x - to.x) * stretch, y: to.y + (from.y - to.y) * stretch }, to, "dashed", 0.2);
}

/** @param {Played} action @param {Scene} scene */
function aim(action, scene) {
  const { grid, own, centres, locate, project } = scene;
  const kind = action.means;
  if (kind === "land") return push(scene, action.player === undefined ? emptyLand : firstPlayer + action.player);
  if (action.tile !== undefined) {
    const site = locate(action.tile);
    const shore = kind === "sea" && nearest(grid.front(own, water), site);
    return shore ? voyage(project(shore), project(site)) : stroke(ring(project(site), 11));
  }
  const [from, to] = [centres.get(own), centres.get(firstPlayer + (action.player ?? NaN))];
  return from && to ? arrow(...inset(project(from), project(to)), "dotted", -0.25) : [];
}

/** @param {Played[]} actions @param {Scene} scene */
export function aims(actions, scene) {
  return actions.filter((action) => action.means !== "hold")
    .map((action) => s(stateOf(action) === "failed" ? "g.aim.failed" : "g.aim", {}, s("title", {}, action.label), aim(action, scene)));
}
