// Draws the small map that the viewer shows; see record.Frame. Reads only.
/* global FOLLOWED */
/* exported frame */

/** The most cells on a frame's longer side. */
const FRAME_SIDE = 420;

/** @param {Land} land */
function frame(land) {
  const { width, height } = land;
  const cell = Math.ceil(Math.max(width, height) / FRAME_SIDE);
  /** @type {number[]} */
  const bytes = [];
  const varint = (/** @type {number} */ n) => {
    for (; n >= 0x80; n >>>= 7) bytes.push((n & 0x7f) | 0x80);
    bytes.push(n);
  };
  let value = 0;
  let length = 0;
  for (let y = 0; y < height; y += cell) {
    for (let tile = y * width, end = tile + width; tile < end; tile += cell) {
      const next = land.isLand(tile) ? 1 + land.owner(tile) : 0;
      if (next !== value) {
        varint(value);
        varint(length);
        value = next;
        length = 0;
      }
      length++;
    }
  }
  varint(value);
  varint(length);

  let binary = "";
  for (let i = 0; i < bytes.length; i += 8192) binary += String.fromCharCode(...bytes.slice(i, i + 8192));
  const units = land.game.allPlayers().flatMap((player, owner) =>
    player
      .units()
      .filter((unit) => FOLLOWED.has(unit.type()))
      .map((unit) => ({ type: unit.type(), owner, tile: unit.tile() })),
  );
  return { cell, runs: btoa(binary), units };
}
