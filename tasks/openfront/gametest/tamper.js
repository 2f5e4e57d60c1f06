// Puts a fault in the game's worker, by way of the blobs that workers are made from.
/* exported tamper */

/**
 * @param {string} method Of the runner or of its executor.
 * @param {(intents: object[], turnNumber: number, game: object) => object[]} change
 */
function tamper(method, change) {
  /** @type {typeof tamper} */
  const inWorker = (method, change) => {
    if ("tampered" in globalThis) return;
    Object.assign(globalThis, { tampered: true });
    const then = Promise.prototype.then;
    /** @type {(this: Promise<any>, ok?: any, fail?: any) => Promise<any>} */
    Promise.prototype.then = function (ok, fail) {
      const patch = (/** @type {any} */ runner) => {
        if (runner?.execManager) {
          const owner = method in runner ? runner : runner.execManager;
          const original = owner[method].bind(owner);
          owner[method] = (/** @type {{turnNumber: number, intents: object[]}} */ turn) =>
            original(turn.turnNumber === 0 ? turn : { ...turn, intents: change(turn.intents, turn.turnNumber, runner.game).map((intent) => ({ clientID: "LLMAGENT", ...intent })) });
        }
        return ok ? ok(runner) : runner;
      };
      return then.call(this, patch, fail);
    };
  };
  globalThis.Blob = class extends Blob {
    /** @param {BlobPart[]} [parts] @param {BlobPropertyBag} [options] */
    constructor(parts = [], options = undefined) {
      const script = options?.type?.includes("javascript");
      super(script ? [`(${inWorker})("${method}", ${change});`, ...parts] : parts, options);
    }
  };
}
