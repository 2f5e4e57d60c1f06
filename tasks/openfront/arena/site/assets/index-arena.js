// The arena's page: it draws the engine's updates and turns clicks into intents.
import GameWorker from "./Worker.worker-arena.js";

const WATER = [22, 50, 74];
/** Empty land, then the players. Past these, their colours come round again. */
const COLOURS = [[190, 180, 150], [0, 200, 80], [213, 94, 0], [86, 180, 233], [204, 121, 167], [240, 228, 66], [120, 94, 240]];

/** @typedef {{id: string, name: string, tiles: number, troops: number, gold: number}} Row */

document.addEventListener("join-lobby", async (event) => {
  const start = /** @type {CustomEvent} */ (event).detail.gameStartInfo;
  const { width, height } = (await (await fetch("/maps/practice/manifest.json")).json()).map;
  const terrain = new Uint8Array(await (await fetch("/maps/practice/map.bin")).arrayBuffer());
  const owners = new Uint16Array(terrain.length);
  const canvas = Object.assign(/** @type {HTMLCanvasElement} */ (document.querySelector("canvas")), { width, height });
  const board = /** @type {HTMLElement} */ (document.querySelector("pre"));
  let latest = { tick: 0, players: /** @type {Row[]} */ ([]), units: /** @type {number[]} */ ([]) };
  /** @type {object[]} */
  const intents = [];

  const worker = GameWorker();
  worker.addEventListener("message", ({ data }) => {
    if (data.type === "initialized") setInterval(() => worker.postMessage({ type: "turn", turn: { intents: intents.splice(0) } }), 20);
    for (const update of data.gameUpdates ?? []) {
      const changes = update.packedTileUpdates;
      for (let i = 0; i < changes.length; i += 2) owners[changes[i]] = changes[i + 1];
      latest = update;
    }
  });
  worker.postMessage({ type: "init", gameStartInfo: start });

  const view = (/** @type {Row} */ p) => ({ id: () => p.id, numTilesOwned: () => p.tiles, troops: () => p.troops, gold: () => p.gold });
  Object.assign(/** @type {Element} */ (document.querySelector("build-menu")), {
    game: { ticks: () => latest.tick, players: () => latest.players.map(view) },
  });

  const draw = () => {
    const image = new ImageData(width, height);
    terrain.forEach((land, tile) => image.data.set([...(land ? COLOURS[owners[tile] && 1 + ((owners[tile] - 1) % (COLOURS.length - 1))] : WATER), 255], 4 * tile));
    for (const tile of latest.units) image.data.fill(255, 4 * tile, 4 * tile + 4);
    canvas.getContext("2d")?.putImageData(image, 0, 0);
    const rows = latest.players.map((p) => `${p.name.padEnd(10)} ${p.tiles} tiles, ${Math.floor(p.troops / 10)} troops, ${p.gold} gold`);
    board.textContent = [`${Math.floor(latest.tick / 10)} s`, ...rows].join("\n");
    requestAnimationFrame(draw);
  };
  requestAnimationFrame(draw);

  const tileAt = (/** @type {MouseEvent} */ e) =>
    Math.floor((e.clientY * height) / innerHeight) * width + Math.floor((e.clientX * width) / innerWidth);
  canvas.addEventListener("click", (click) => {
    const tile = tileAt(click);
    const owner = owners[tile];
    if (!terrain[tile] || owner === 1) return;
    const touches = owners.some((o, t) => o === 1 && [t - width, t - 1, t + 1, t + width].some((n) => terrain[n] && owners[n] === owner));
    const troops = Math.floor(latest.players[0].troops / 5);
    intents.push(touches ? { type: "attack", targetID: latest.players[owner - 1]?.id ?? null, troops } : { type: "boat", dst: tile, troops });
  });
  canvas.addEventListener("contextmenu", (click) => {
    click.preventDefault();
    if (owners[tileAt(click)] === 1) intents.push({ type: "build_unit", unit: "City", tile: tileAt(click) });
  });
});
