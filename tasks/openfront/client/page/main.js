// Runs before the client's own scripts. It puts ofb's scripts in the game's
// worker and holds back the page's turns, so that time stands still between calls.
/* global WORKER_SOURCE, holdFrames, ofb, release, watchdog */

/** @type {PromiseWithResolvers<Worker>} */
const engine = Promise.withResolvers();
/** @type {PromiseWithResolvers<void>} */
const listening = Promise.withResolvers();
/** Resolves with the page's first turn, which it makes once it can take updates. @type {PromiseWithResolvers<void>} */
const viewReady = Promise.withResolvers();
/** @type {Map<number, PromiseWithResolvers<any>>} */
const calls = new Map();
let lastCall = 0;

/** @param {string} source */
const scriptURL = (source) => URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

window.Worker = class extends Worker {
  /**
   * @param {string | URL} url
   * @param {WorkerOptions} [options]
   */
  constructor(url, options) {
    const scripts = [scriptURL(WORKER_SOURCE), new URL(url, location.href).href].map((script) => JSON.stringify(script));
    super(scriptURL(options?.type === "module" ? scripts.map((s) => `import ${s};`).join("") : `importScripts(${scripts});`), options);
    this.addEventListener("error", (event) => fail(new Error(`the game's worker failed: ${event.message ?? "it could not be loaded"}`)));
    this.addEventListener("message", (event) => {
      const call = calls.get(event.data.ofb);
      if (!call) return;
      event.stopImmediatePropagation();
      calls.delete(event.data.ofb);
      if (event.data.error) call.reject(new Error(event.data.error));
      else call.resolve(event.data.result);
    });
  }

  /** @param {any} message */
  postMessage(message) {
    if (message.type === "turn") {
      ofb.held.push(...message.turn.intents);
      viewReady.resolve();
      return;
    }
    super.postMessage(message);
    if (message.type === "init") engine.resolve(this);
  }
};

/** @param {Error} error */
function fail(error) {
  for (const waiter of [engine, viewReady, ...calls.values()]) waiter.reject(error);
}

/** @param {string} type @param {any} listener @param {any} options */
document.addEventListener = (type, listener, options) => {
  EventTarget.prototype.addEventListener.call(document, type, listener, options);
  if (type === "join-lobby") listening.resolve();
};

/** @param {Launch} launch */
async function joinLobby({ start }) {
  await watchdog.expect(listening.promise, "does not listen for join-lobby events");
  // The client reports a failed start only in a dialog.
  new MutationObserver(() => {
    const refusal = release.refusal();
    if (refusal !== undefined) fail(new Error(`the client did not start the match: ${refusal}`));
  }).observe(document.body, { childList: true });
  document.dispatchEvent(new CustomEvent("join-lobby", { detail: { gameID: start.gameID, gameStartInfo: start, source: "singleplayer" } }));
}

/** @param {Launch} launch */
async function startWorker({ start, worker }) {
  const { default: GameWorker } = await import(worker);
  if (typeof GameWorker !== "function") throw new Error("this client's engine cannot be started by itself");
  new GameWorker().postMessage({ type: "init", id: "ofb", gameStartInfo: start, clientID: start.players[0].clientID, cdnBase: location.origin });
  viewReady.resolve();
}

/** @type {Ofb} */
const api = {
  held: [],
  frames: holdFrames(),

  async launch(launch) {
    await (launch.view ? joinLobby(launch) : startWorker(launch));
    const { view, unseen } = launch;
    await watchdog.expect(engine.promise, "starts no engine in a worker when it is asked for a match");
    await ofb.call("attach", { clientIDs: launch.start.players.map((player) => player.clientID), view, unseen, impassable: launch.impassable });
    await watchdog.expect(viewReady.promise, "sends its engine no first turn");
    if (launch.view && !ofb.view()) throw new Error("this client's build-menu element holds no view of the game");
  },

  async call(method, arg) {
    const id = ++lastCall;
    const call = Promise.withResolvers();
    const worker = await engine.promise;
    calls.set(id, call);
    worker.postMessage({ ofb: id, method, arg });
    return call.promise;
  },

  async state(wanted) {
    // The worker sends its updates before its answer, so the page has applied all that it was fed.
    const seats = await ofb.call("state", wanted);
    const view = ofb.view();
    if (!view) return { seats };
    const players = view.players().map((p) => ({ id: p.id(), tiles: p.numTilesOwned(), troops: p.troops(), gold: Number(p.gold()) }));
    return { seats, view: { tick: view.ticks(), players } };
  },

  view: () => /** @type {{game?: GameView} | null} */ (document.querySelector("build-menu"))?.game,
};
Object.assign(globalThis, { ofb: api });
