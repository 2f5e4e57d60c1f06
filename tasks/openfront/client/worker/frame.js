// Draws the small map that the viewer shows; see record.Frame. Reads only.
/* global FOLLOWED */
/* exported Camera */

/** The most cells on a frame's longer side. */
const FRAME_SIDE = 420;

class Camera {
  /** @param {Land} land */
  constructor(land) {
    this.land = land;
    this.cell = Math.ceil(Math.max(land.width, land.height) / FRAME_SIDE);
    this.cells = 0;
    /** Pairs of a cell on land and its tile, so that no frame has to look at water. @type {number[]} */
    this.onLand = [];
    for (let y = 0; y < land.height; y += this.cell) {
      for (let x = 0; x < land.width; x += this.cell, this.cells++) {
        if (land.isLand(y * land.width + x)) this.onLand.push(this.cells, y * land.width + x);
      }
    }
  }

  frame() {
    const units = this.land.game.allPlayers().flatMap((player, owner) =>
      player
        .units()
        .filter((unit) => FOLLOWED.has(unit.type()))
        .map((unit) => ({ type: unit.type(), owner, tile: unit.tile() })),
    );
    const bytes = this.runs();
    let binary = "";
    for (let i = 0; i < bytes.length; i += 8192) binary += String.fromCharCode(...bytes.slice(i, i + 8192));
    return { cell: this.cell, runs: btoa(binary), units };
  }

  runs() {
    const { land, onLand } = this;
    /** @type {number[]} */
    const bytes = [];
    const varint = (/** @type {number} */ n) => {
      for (; n >= 0x80; n >>>= 7) bytes.push((n & 0x7f) | 0x80);
      bytes.push(n);
    };
    let done = 0;
    const run = (/** @type {number} */ value, /** @type {number} */ end) => {
      if (end === done) return;
      varint(value);
      varint(end - done);
      done = end;
    };
    for (let i = 0; i < onLand.length; ) {
      const owner = land.owner(onLand[i + 1]);
      let end = onLand[i];
      run(0, end);
      for (; i < onLand.length && onLand[i] === end && land.owner(onLand[i + 1]) === owner; i += 2) end++;
      run(1 + owner, end);
    }
    run(0, this.cells);
    return bytes;
  }
}
