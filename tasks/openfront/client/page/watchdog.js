// Gives up on a client that has stopped short of a match. A slow one is waited for:
// time counts only while the page is idle and nothing is being fetched.
/* exported watchdog */

const watchdog = (() => {
  const [BEAT_MS, IDLE_BEATS] = [250, 40];
  let working = 0;

  /** @template T @param {Promise<T>} work */
  function during(work) {
    const done = () => void working--;
    working++;
    work.then(done, done);
    return work;
  }

  const { fetch } = window;
  const { arrayBuffer } = Response.prototype;
  window.fetch = (...args) => during(fetch(...args));
  Response.prototype.arrayBuffer = function () {
    return during(arrayBuffer.call(this));
  };

  /**
   * Waits for the client to take a step.
   * @template T
   * @param {Promise<T>} step
   * @param {string} lack What the client lacks if it never does.
   * @returns {Promise<T>}
   */
  function expect(step, lack) {
    return new Promise((resolve, reject) => {
      let idle = 0;
      const timer = setInterval(() => {
        if (working === 0 && ++idle === IDLE_BEATS) reject(new Error(`this client ${lack}`));
      }, BEAT_MS);
      step.then(resolve, reject).finally(() => clearInterval(timer));
    });
  }

  return { expect };
})();
