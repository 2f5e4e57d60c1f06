// Splits the land that nobody owns into connected pieces. Reads only.
/* exported EmptyLand */

/** @typedef {{tiles: number, reachable: boolean, shore: number[]}} Piece */

class EmptyLand {
  /** @param {Land} land */
  constructor(land) {
    this.land = land;
    /** Where the map's land starts and ends in each row, so that no scan crosses water. @type {number[]} */
    this.spans = [];
    for (let row = 0; row < land.height; row++) {
      const end = (row + 1) * land.width;
      for (let tile = row * land.width; tile < end; tile++) {
        if (!land.isLand(tile)) continue;
        this.spans.push(tile);
        while (tile < end && land.isLand(tile)) tile++;
        this.spans.push(tile);
      }
    }
  }

  /** The stretches of empty land within rows, in order. */
  runs() {
    const { land, spans } = this;
    const starts = [];
    const ends = [];
    for (let i = 0; i < spans.length; i += 2) {
      const end = spans[i + 1];
      for (let tile = spans[i]; tile < end; tile++) {
        if (land.owner(tile) !== 0) continue;
        starts.push(tile);
        while (tile < end && land.owner(tile) === 0) tile++;
        ends.push(tile);
      }
    }
    return { starts, ends };
  }

  /** Joins the runs that touch from row to row. @returns {Piece[]} */
  pieces() {
    const { land } = this;
    const { starts, ends } = this.runs();
    const parent = Int32Array.from(starts.keys());
    const root = (/** @type {number} */ run) => {
      while (parent[run] !== run) run = parent[run] = parent[parent[run]];
      return run;
    };
    for (let run = 0, above = 0; run < starts.length; run++) {
      while (ends[above] <= starts[run] - land.width) above++;
      for (let other = above; starts[other] < ends[run] - land.width; other++) parent[root(other)] = root(run);
    }

    const touched = Int32Array.from(land.border().empty).sort();
    /** @type {Map<number, Piece>} */
    const pieces = new Map();
    for (let run = 0, next = 0; run < starts.length; run++) {
      let piece = pieces.get(root(run));
      if (!piece) pieces.set(root(run), (piece = { tiles: 0, reachable: false, shore: [] }));
      piece.tiles += ends[run] - starts[run];
      for (; next < touched.length && touched[next] < ends[run]; next++) piece.reachable = true;
      if (land.isShore(starts[run])) piece.shore.push(starts[run]);
      if (land.isShore(ends[run] - 1)) piece.shore.push(ends[run] - 1);
    }
    return [...pieces.values()];
  }
}
