// Points the camera at what the agent is about to do.
/* global client */
/* exported frameAction */

/** @param {Intent[]} intents */
async function frameAction(intents) {
  /** The share of the window that the action may fill, clear of the HUD. */
  const FILL = 0.55;
  const CLOSEST_ZOOM = 4;

  const me = client?.gameView.myPlayer();
  if (!client || !me) return;
  const { gameView: game, renderer } = client;
  const border = [...(await me.borderTiles()).borderTiles];
  const frontWith = (/** @type {string | null} */ id) =>
    border.filter((tile) => game.neighbors(tile).some((next) => game.isLand(next) && game.owner(next).id() === id));
  const places = intents.flatMap((intent) => (intent.targetID === undefined ? (intent.dst ?? intent.tile ?? []) : frontWith(intent.targetID)));
  // A boat is shown with the land that it leaves.
  const tiles = places.length === 0 || intents.some((intent) => intent.dst !== undefined) ? [...places, ...border] : places;
  if (tiles.length === 0) return;

  const span = (/** @type {number[]} */ values) => {
    const [low, high] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
    return { middle: (low + high) / 2, size: high - low + 1 };
  };
  const [x, y] = [span(tiles.map((tile) => game.x(tile))), span(tiles.map((tile) => game.y(tile)))];
  const zoom = Math.min(CLOSEST_ZOOM, (FILL * innerWidth) / x.size, (FILL * innerHeight) / y.size);
  const offset = (/** @type {number} */ middle, /** @type {number} */ map, /** @type {number} */ screen) => middle - map / 2 - (screen - map) / (2 * zoom);
  renderer.transformHandler.override(offset(x.middle, game.width(), innerWidth), offset(y.middle, game.height(), innerHeight), zoom);
}
