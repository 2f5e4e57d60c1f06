// Gives the engine its turns. Only this and a checkpoint change the game.
/* exported Clock */

/** A page that is seen gets its updates in batches of this many ticks, so that it works while the engine does. */
const BATCH_TICKS = 10;

/** @typedef {{clientIDs: string[], view: boolean, unseen: boolean, impassable: number}} Match */
/** @typedef {{turns: Turn[] | null, until: number}} Order */
/** @typedef {{turnPage(): void, afterTick(update: TickUpdate): void}} Watcher */

class Clock {
  /**
   * @param {Runner} runner
   * @param {Watcher[]} watchers
   * @param {Match} match
   */
  constructor(runner, watchers, match) {
    this.runner = runner;
    this.watchers = watchers;
    this.match = match;
    /** @type {TickUpdate[]} */
    this.backlog = [];
  }

  /**
   * Plays until a tick, or until the engine names a winner. Turns not listed are empty.
   * @param {Order} order
   */
  play(order) {
    const { watchers, runner } = this;
    const { view, unseen } = this.match;
    const winner = runner.game.getWinner();
    for (const watcher of watchers) watcher.turnPage();
    this.feed();
    for (const update of this.ticks(order)) {
      for (const watcher of watchers) watcher.afterTick(update);
      if (view && this.backlog.push(update) === BATCH_TICKS && !unseen) this.feed();
      if (runner.game.getWinner() !== winner) break;
    }
    if (!unseen) this.feed();
  }

  /** Sends the page the updates that it has yet to see. */
  feed() {
    const gameUpdates = this.backlog.splice(0);
    if (gameUpdates.length === 0) return;
    postMessage({ type: "game_update_batch", gameUpdates }, { transfer: gameUpdates.map((update) => update.packedTileUpdates.buffer) });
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
    const listed = new Map(turns?.map((turn) => [turn.turnNumber, turn.intents]));
    for (let turnNumber = runner.game.ticks(); turnNumber < until; turnNumber++) {
      /** @type {Parameters<Runner["callBack"]>[0]} */
      let update = { errMsg: "it did not run" };
      runner.callBack = (result) => (update = result);
      runner.addTurn({ turnNumber, intents: listed.get(turnNumber) ?? [] });
      runner.executeNextTick();
      if ("errMsg" in update) throw new Error(`the engine failed in turn ${turnNumber}: ${update.errMsg}`);
      yield /** @type {TickUpdate} */ (update);
    }
  }
}
