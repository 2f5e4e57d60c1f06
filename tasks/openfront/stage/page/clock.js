// The page's own clock, which can be stopped and then moved by hand. Menus,
// camera moves and HUD timers then take no real time, and end alike in every run.
/* exported clock, realNow, realSleep */

const realNow = performance.now.bind(performance);
const real = {
  setTimeout: window.setTimeout.bind(window),
  setInterval: window.setInterval.bind(window),
  clear: window.clearTimeout.bind(window),
};
const realSleep = (/** @type {number} */ ms) => new Promise((resolve) => real.setTimeout(resolve, ms));

const clock = (() => {
  /** Browsers run no repeating timer faster than this. */
  const SHORTEST_MS = 4;
  /** Later than any page's start, so that the clock never runs backwards. */
  const STOPPED_AT_MS = 600_000;

  /** @type {Map<number, {run: () => void, delay: number, repeats: boolean, due: number}>} */
  const timers = new Map();
  let stopped = false;
  let now = STOPPED_AT_MS;
  let lastID = 0;

  /** @param {boolean} repeats @returns {any} */
  const setter = (repeats) => (/** @type {Function} */ callback, ms = 0, /** @type {unknown[]} */ ...args) => {
    const run = () => {
      if (!repeats) timers.delete(id);
      callback(...args);
    };
    const id = (lastID = stopped ? lastID + 1 : (repeats ? real.setInterval : real.setTimeout)(run, ms));
    const delay = Math.max(SHORTEST_MS, Number(ms) || 0);
    timers.set(id, { run, delay, repeats, due: now + delay });
    return id;
  };
  window.setTimeout = setter(false);
  window.setInterval = setter(true);
  window.clearTimeout = window.clearInterval = (id) => {
    if (timers.delete(Number(id)) && !stopped) real.clear(id);
  };

  function stop() {
    for (const id of timers.keys()) real.clear(id);
    stopped = true;
    const epoch = Date.now() - now;
    performance.now = () => now;
    Date.now = () => epoch + now;
  }

  /** Moves a stopped clock, and runs the timers that fall due. @param {number} ms */
  function advance(ms) {
    for (const end = now + ms; stopped && now < end; ) {
      now += SHORTEST_MS;
      for (const timer of timers.values()) {
        if (timer.due > now) continue;
        timer.due = now + timer.delay;
        try {
          timer.run();
        } catch (error) {
          reportError(error);
        }
      }
    }
  }

  return { stop, advance };
})();
