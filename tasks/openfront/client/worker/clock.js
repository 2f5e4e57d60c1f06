// Gives the engine its turns. Nothing else in the worker changes the game.
/* exported Clock */

/** The page gets its updates in batches of this many ticks, so that it works while the engine does. */
const BATCH_TICKS = 10;

/** @typedef {{turns: Turn[] | null, until: number}} Order */

class Clock {
  /**
   * @param {Runner} runner
   * @param {Journal} journal
   * @param {{clientID: string, view: boolean}} match
   */
  constructor(runner, journal, match) {
    this.runner = runner;
    this.journal = journal;
    this.match = match;
  }

  /**
   * Plays until a tick, or until the engine names a winner. Turns not listed are empty.
   * @param {Order} order
   */
  play(order) {
    const { journal, runner } = this;
    const winner = runner.game.getWinner();
    journal.turnPage();
    /** @type {TickUpdate[]} */
    let batch = [];
    const flush = () => {
      if (batch.length > 0) postMessage({ type: "game_update_batch", gameUpdates: batch }, { transfer: batch.map((u) => u.packedTileUpdates.buffer) });
      batch = [];
    };
    for (const update of this.ticks(order)) {
      journal.afterTick(update);
      if (this.match.view && batch.push(update) === BATCH_TICKS) flush();
      if (runner.game.getWinner() !== winner) break;
    }
    flush();
  }

  /**
   * Plays with nothing watching, as the yardstick for benchmarks.
   * @param {Order} order
   * @returns {number} The milliseconds that it took.
   */
  race(order) {
    const start = performance.now();
    for (const ticks = this.ticks(order); !ticks.next().done; );
    return performance.now() - start;
  }

  /** @param {Order} order */
  *ticks({ turns, until }) {
    const { runner } = this;
    const { clientID } = this.match;
    const listed = new Map(turns?.map((turn) => [turn.turnNumber, turn.intents]));
    for (let turnNumber = runner.game.ticks(); turnNumber < until; turnNumber++) {
      /** @type {Parameters<Runner["callBack"]>[0]} */
      let update = { errMsg: "it did not run" };
      runner.callBack = (result) => (update = result);
      runner.addTurn({ turnNumber, intents: listed.get(turnNumber)?.map((intent) => ({ ...intent, clientID })) ?? [] });
      runner.executeNextTick();
      if ("errMsg" in update) throw new Error(`the engine failed in turn ${turnNumber}: ${update.errMsg}`);
      yield /** @type {TickUpdate} */ (update);
    }
  }
}
