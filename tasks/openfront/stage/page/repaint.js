// Draws a window only while there is something new to see. Without a GPU,
// drawing all the time would starve the engine.
/* global picture, realNow, ofb, stage */
/* exported drawOnDemand, nextFrame, repaint */

/** The browser's own frames, which come only as fast as it can paint. */
const nextFrame = () => new Promise((resolve) => ofb.frames.request(resolve));

let awakeUntil = 0;

/** Draws for as long as a menu or the camera takes to come to rest. */
async function wake() {
  const AWAKE_MS = 1000;
  const asleep = awakeUntil === 0;
  awakeUntil = realNow() + AWAKE_MS;
  if (!asleep) return;
  do {
    await nextFrame();
    picture.draw();
  } while (realNow() < awakeUntil);
  awakeUntil = 0;
}

/** Shows the match as it stands. A still page's HUD is left for its next settling, as it is with no window. */
function repaint() {
  if (!stage.still) picture.refreshHUD();
  picture.draw();
}

/** Draws when a person uses the page, and once ticks have stopped rushing by. */
function drawOnDemand() {
  const LULL_MS = 1000;
  for (const type of ["pointermove", "pointerup", "wheel", "keydown", "keyup", "resize"]) addEventListener(type, wake, { capture: true, passive: true });
  let lull = 0;
  addEventListener("ofb-rush", () => {
    clearTimeout(lull);
    lull = setTimeout(repaint, LULL_MS);
  });
}
