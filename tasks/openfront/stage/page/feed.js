// Stands between the engine's updates and the page, so that the page can take
// them at a person's pace while the engine runs at its own.
/* global clock, ofb */
/* exported feed */

const feed = (() => {
  const TICK_MS = 100;
  /** @type {{worker: Worker, update: unknown}[]} */
  const waiting = [];
  let holding = false;
  let questions = 0;

  window.Worker = class extends Worker {
    /** @param {ConstructorParameters<typeof Worker>} args */
    constructor(...args) {
      super(...args);
      this.addEventListener("message", (event) => {
        if (!event.isTrusted || !event.data.gameUpdates) return;
        event.stopImmediatePropagation();
        for (const update of event.data.gameUpdates) waiting.push({ worker: this, update });
        if (holding) return;
        pass(Infinity);
        dispatchEvent(new Event("ofb-rush"));
      });
    }

    /** @param {any} message */
    postMessage(message) {
      if (message.id) questions++;
      super.postMessage(message);
    }
  };

  /** Gives the page so many ticks, and the time that they take. @param {number} ticks */
  function pass(ticks) {
    for (const { worker, update } of waiting.splice(0, ticks)) {
      clock.advance(TICK_MS);
      worker.dispatchEvent(new MessageEvent("message", { data: { type: "game_update_batch", gameUpdates: [update] } }));
    }
  }

  return {
    pass,
    waiting: () => waiting.length,
    /** @param {boolean} on */
    hold(on) {
      holding = on;
      if (!on) pass(Infinity);
    },
    /** Resolves once the page has its answer to every question it put to the engine, which answers in order. */
    async answered() {
      for (let asked = -1; asked !== questions; ) {
        asked = questions;
        await ofb.call("ping", null);
      }
    },
  };
})();
