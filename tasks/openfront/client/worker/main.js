// Runs in the game's worker before the game's own code, and answers the page script's calls.
/* global Checkpoints, Clock, Journal, Land, News, Reader */

/** What the other files need of the engine and a client might lack. */
const NEEDS = {
  runner: "turns addTurn callBack",
  game: `_nextUnitID allPlayers config getWaterComponent getWinner height map miniMap miniWaterGraph miniWaterHPA numLandTiles numTilesWithFallout
    owner player playerBySmallID stats ticks tileStateBuffer unit unitInfo units width`,
  player: `allianceInfo allies bestTransportShipSpawn betrayals borderTiles canAttackPlayer canBuild canDonateTroops canSendAllianceRequest canUpgradeUnit
    getEmbargoes gold hasEmbargoAgainst incomingAllianceRequests incomingAttacks isAlive isImmune isTraitor numTilesOwned outgoingAllianceRequests
    outgoingAttacks pastOutgoingAllianceRequests relation smallID spawnTile troops units`,
  config: "defensePostRange goldAdditionRate maxTroops nukeMagnitudes radiusPortSpawn samRange troopIncreaseRate warshipTargettingRange",
};

/** The runner is private to the game's module. It is caught as the promise that makes it resolves. @type {Promise<Runner>} */
const caught = new Promise((resolve, reject) => {
  const then = Promise.prototype.then;
  /** @type {(this: Promise<any>, ok?: ((value: any) => any) | null, fail?: ((reason: any) => any) | null) => Promise<any>} */
  Promise.prototype.then = function (ok, fail) {
    const inspect = (/** @type {any} */ value) => {
      if (value?.game && value.executeNextTick) {
        Promise.prototype.then = then;
        resolve(value);
      }
      return ok ? ok(value) : value;
    };
    return then.call(this, inspect, fail);
  };
  const post = postMessage;
  globalThis.postMessage = (/** @type {any} */ message, /** @type {any} */ options) => {
    if (message?.type === "initialized") reject(new Error("this client's engine has no runner with game and executeNextTick"));
    post(message, options);
  };
  addEventListener("unhandledrejection", (event) => reject(new Error(`the engine did not start: ${event.reason?.message}`)));
});

// A worker made from a blob cannot resolve a path, and the game asks for its map by one.
const gameFetch = fetch;
globalThis.fetch = (/** @type {RequestInfo | URL} */ url, /** @type {RequestInit | undefined} */ init) =>
  gameFetch(typeof url === "string" ? new URL(url, location.origin) : url, init);

/** @type {Record<string, (arg: any) => unknown>} */
const methods = {
  /** Its answer follows those to every earlier message. */
  ping() {},

  /** @param {Match} match */
  async attach(match) {
    const runner = await caught;
    need("runner", runner);
    need("game", runner.game);
    const { game } = runner;
    const seats = game.allPlayers().slice(0, match.clientIDs.length);
    need("player", seats[0]);
    if (game.miniMap()) need("config", game.config()); // the practice arena has no ships, posts or nukes to ask about
    const lands = seats.map((me) => new Land(game, me, match.impassable));
    const lastOwner = new Uint16Array(lands[0].state.length);
    /** @type {Watcher} */
    const tiles = { turnPage() {}, afterTick: (update) => Land.follow(lands, lastOwner, update.packedTileUpdates) };
    const news = new News(game);
    const journals = lands.map((land, seat) => new Journal(runner, land, match.clientIDs[seat]));
    const readers = lands.map((land, seat) => new Reader(land, journals[seat], news));
    const clock = new Clock(runner, [tiles, news, ...journals], match);
    const checkpoints = new Checkpoints(clock, [lands, lastOwner, news, journals, readers.map((reader) => reader.sea)]);
    methods.save = () => checkpoints.save();
    methods.restore = (id) => checkpoints.restore(id);
    methods.drop = (id) => checkpoints.drop(id);
    methods.play = (order) => clock.play(order);
    methods.feed = () => clock.feed();
    methods.race = (order) => clock.race(order);
    methods.nations = () => game.nations().flatMap(({ spawnCell }) => (spawnCell ? { x: spawnCell.x, y: spawnCell.y } : []));
    methods.state = ({ frame }) => readers.map((reader, seat) => reader.state(frame && seat === 0));
    methods.answer = (queries) => readers.map((reader, seat) => reader.answer(queries[seat]));
  },
};

/**
 * @param {keyof NEEDS} kind
 * @param {object} object
 */
function need(kind, object) {
  const missing = NEEDS[kind].split(/\s+/).filter((name) => !(name in object));
  if (missing.length > 0) throw new Error(`this client's ${kind} lacks ${missing.join(", ")}`);
}

/** Calls run one at a time, in order. Once one has failed, so do all that follow. @type {Promise<unknown>} */
let queue = Promise.resolve();

addEventListener("message", async (event) => {
  const { ofb: id, method, arg } = event.data;
  if (id === undefined) return;
  event.stopImmediatePropagation();
  try {
    postMessage({ ofb: id, result: await (queue = queue.then(() => methods[method](arg))) });
  } catch (error) {
    postMessage({ ofb: id, error: error instanceof Error ? error.message : String(error) });
  }
});
