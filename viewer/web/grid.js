// The geometry of one frame: who owns each cell, outlines, centres and fronts.

/** @import { Frame } from "./types.js" */
/** @typedef {{x: number, y: number}} Point in tiles */

export const water = 0;
export const emptyLand = 1;
/** Player i owns the cells whose value is firstPlayer + i. */
export const firstPlayer = 2;

/** The share of all land that the first view must hold. */
const mainland = 0.95;

/** A bound on what an imported file can make the page allocate. */
const maxCells = 1 << 22;

/** @param {string} base64 */
function varints(base64) {
  const bytes = atob(base64);
  const values = [];
  for (let i = 0, value = 0, scale = 1; i < bytes.length; i++) {
    const byte = bytes.charCodeAt(i);
    value += (byte & 127) * scale;
    scale *= 128;
    if (byte < 128) {
      values.push(value);
      [value, scale] = [0, 1];
    }
  }
  return values;
}

export class Grid {
  /** @param {Frame} frame @param {number} width @param {number} height of the map, in tiles */
  constructor(frame, width, height) {
    this.cell = frame.cell;
    const columns = Math.ceil(width / frame.cell);
    const rows = Math.ceil(height / frame.cell);
    // A rim of water spares every loop a test for the edge.
    this.stride = columns + 2;
    const size = this.stride * (rows + 2);
    this.cells = new Uint16Array(columns > 0 && size > 0 && size <= maxCells ? size : 0);
    /** The cells that are not water, in order. @type {number[]} */
    this.land = [];
    const runs = varints(frame.runs ?? "");
    for (let i = 0, at = 0; i + 1 < runs.length && this.cells.length; i += 2) {
      const value = runs[i] ?? water;
      const end = Math.min(at + (runs[i + 1] ?? 0), columns * rows);
      for (; value !== water && at < end; at++) {
        const index = (Math.floor(at / columns) + 1) * this.stride + (at % columns) + 1;
        this.cells[index] = value;
        this.land.push(index);
      }
      at = end;
    }
  }

  /** @param {number} index @returns {Point} */
  point(index) {
    return { x: ((index % this.stride) - 0.5) * this.cell, y: (Math.floor(index / this.stride) - 0.5) * this.cell };
  }

  /** The cells of each piece of connected land. */
  islands() {
    const left = this.cells.slice();
    const islands = [];
    for (const start of this.land) {
      if (!left[start]) continue;
      left[start] = water;
      const island = [start];
      for (const at of island) {
        for (const next of [at - this.stride, at + 1, at + this.stride, at - 1]) {
          if (left[next]) island.push(next);
          left[next] = water;
        }
      }
      islands.push(island);
    }
    return islands;
  }

  /** The box, in tiles, around the agent's island and the largest ones. Outlying specks would shrink the rest. */
  bounds() {
    const box = { left: Infinity, top: Infinity, right: 0, bottom: 0 };
    let covered = 0;
    for (const island of this.islands().sort((a, b) => b.length - a.length)) {
      if (covered > mainland * this.land.length && !island.some((at) => this.cells[at] === firstPlayer)) continue;
      covered += island.length;
      for (const at of island) {
        const { x, y } = this.point(at);
        box.left = Math.min(box.left, x);
        box.top = Math.min(box.top, y);
        box.right = Math.max(box.right, x);
        box.bottom = Math.max(box.bottom, y);
      }
    }
    return box;
  }

  /**
   * Traces each value's outline as an SVG path in half cells. The path joins
   * the middles of the cells' edges, which turns staircases into slopes.
   * @param {Uint16Array} cells this grid's, or a mask of them
   */
  outlines(cells = this.cells) {
    const outward = [-this.stride, 1, this.stride, -1];
    const [dx, dy] = [[0, 1, 0, -1], [-1, 0, 1, 0]];
    const traced = new Uint8Array(cells.length);
    /** @type {Map<number, string>} */
    const paths = new Map();
    for (const start of this.land) {
      const value = cells[start] ?? water;
      for (let first = 0; first < 4; first++) {
        if (cells[start + (outward[first] ?? 0)] === value || (traced[start] ?? 0) & (1 << first)) continue;
        let path = "M";
        let [at, side] = [start, first];
        do {
          traced[at] = (traced[at] ?? 0) | (1 << side);
          path += `${2 * (at % this.stride) - 1 + (dx[side] ?? 0)} ${2 * Math.floor(at / this.stride) - 1 + (dy[side] ?? 0)} `;
          // Walk clockwise: around this cell's corner, straight on, or into a bend.
          const ahead = at + (outward[(side + 1) % 4] ?? 0);
          const diagonal = ahead + (outward[side] ?? 0);
          if (cells[ahead] !== value) side = (side + 1) % 4;
          else if (cells[diagonal] !== value) at = ahead;
          else [at, side] = [diagonal, (side + 3) % 4];
        } while (at !== start || side !== first);
        paths.set(value, `${paths.get(value) ?? ""}${path}Z`);
      }
    }
    return paths;
  }

  coast() {
    return this.outlines(this.cells.map((value) => Math.min(value, emptyLand))).get(emptyLand) ?? "";
  }

  /** For each value, the point deepest inside its area, and that depth in tiles. */
  centres() {
    const depth = new Uint16Array(this.cells.length);
    const via = (/** @type {number} */ at, /** @type {number} */ step) => (this.cells[at + step] === this.cells[at] ? depth[at + step] ?? 0 : 0) + 1;
    for (const at of this.land) depth[at] = Math.min(via(at, -1), via(at, -this.stride));
    /** @type {Map<number, Point & {depth: number}>} */
    const centres = new Map();
    for (const at of this.land.toReversed()) {
      const cellsDeep = (depth[at] = Math.min(depth[at] ?? 0, via(at, 1), via(at, this.stride)));
      const value = this.cells[at] ?? water;
      if (cellsDeep * this.cell > (centres.get(value)?.depth ?? 0)) centres.set(value, { ...this.point(at), depth: cellsDeep * this.cell });
    }
    return centres;
  }

  /** The edges where two values meet, each with the direction from own to other. @param {number} own @param {number} other */
  front(own, other) {
    const edges = [];
    for (const at of this.land) {
      if (this.cells[at] !== own) continue;
      for (const [dx = 0, dy = 0] of [[0, -1], [1, 0], [0, 1], [-1, 0]]) {
        if (this.cells[at + dx + dy * this.stride] !== other) continue;
        const { x, y } = this.point(at);
        edges.push({ x: x + (dx * this.cell) / 2, y: y + (dy * this.cell) / 2, dx, dy });
      }
    }
    return edges;
  }

  /** @param {Point} point @returns {number} the value there */
  valueAt({ x, y }) {
    const column = Math.floor(x / this.cell) + 1;
    return (column > 0 && column < this.stride && this.cells[(Math.floor(y / this.cell) + 1) * this.stride + column]) || water;
  }
}

/** @template {Point} P @param {P[]} points @param {Point} to */
export function nearest(points, to) {
  const distance = (/** @type {Point} */ p) => Math.hypot(p.x - to.x, p.y - to.y);
  return points.reduce((best, p) => (best && distance(best) <= distance(p) ? best : p), points[0]);
}
