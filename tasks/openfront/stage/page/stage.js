// What Go calls. It comes last, after the scripts that it uses.
/* global clock, feed, frameAction, loadImages, mendGlyphs, overlay, picture, realNow, realSleep, settle, stay */

/** The browser's own frames, which come only as fast as it can paint. */
const nextFrame = () => new Promise((resolve) => ofb.frames.request(resolve));

let drawing = false;

/** Draws whenever the browser can, so that a person can move the camera. */
function drawFreely() {
  drawing = true;
  picture.draw();
  void nextFrame().then(drawFreely);
}

const launch = ofb.launch;
ofb.launch = async (match) => {
  // In a window ofb aims the camera, and the client would fly it to the player meanwhile.
  if (!stage.still) localStorage.setItem("settings.goToPlayer", "false");
  await launch(match);
  picture.prepare();
  stay();
  if (stage.still) clock.stop();
};

globalThis.stage = {
  still: false,
  advance: clock.advance,

  async settle() {
    await settle();
    return ofb.held.splice(0);
  },

  async pose() {
    overlay.hide(true);
    mendGlyphs();
    await loadImages();
    picture.draw();
    return ofb.view()?.ticks();
  },

  draw: picture.draw,
  drawStock: picture.drawStock,
  overlay,

  async present(intents, sections) {
    overlay.show(sections);
    // A still page's camera is the agent's, and its frames are drawn only when needed.
    if (stage.still) {
      picture.draw();
      return;
    }
    await frameAction(intents);
    picture.refreshHUD();
    if (!drawing) drawFreely();
  },

  hold: feed.hold,

  async play({ ticksPerSecond, ms }) {
    await feed.answered();
    let passed = 0;
    for (const began = realNow(); feed.waiting() > 0 && realNow() - began < ms; ) {
      await Promise.all([nextFrame(), realSleep(10)]);
      const due = Math.floor(((realNow() - began) * ticksPerSecond) / 1000);
      feed.pass(due - passed);
      passed = due;
      if (!drawing) picture.draw();
    }
    if (feed.waiting() > 0) return false;
    feed.hold(false);
    if (drawing) picture.refreshHUD();
    return true;
  },
};
