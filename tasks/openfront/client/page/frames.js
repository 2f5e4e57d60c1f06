// Holds back animation frames. With software rendering one costs as much as a thousand ticks.
/* exported holdFrames */

/** @returns {Ofb["frames"]} */
function holdFrames() {
  const request = window.requestAnimationFrame.bind(window);
  /** @type {Map<number, FrameRequestCallback>} */
  const waiting = new Map();
  let last = 0;
  window.requestAnimationFrame = (callback) => {
    waiting.set(++last, callback);
    return last;
  };
  window.cancelAnimationFrame = (id) => void waiting.delete(id);

  const draw = () => {
    const now = performance.now();
    for (const [id, callback] of [...waiting]) {
      if (waiting.delete(id)) callback(now);
    }
  };
  return { draw, request };
}
