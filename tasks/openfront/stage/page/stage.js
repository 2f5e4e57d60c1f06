// What Go calls. It comes last, after the scripts that it uses.
/* global clock, drawOnDemand, feed, frameAction, loadImages, nextFrame, overlay, picture, realNow, realSleep, repaint, settle, stay, ofb, stage */

const launch = ofb.launch;
ofb.launch = async (match) => {
  // In a window ofb aims the camera, and the client would fly it to the player meanwhile.
  if (!stage.still) localStorage.setItem("settings.goToPlayer", "false");
  await launch(match);
  picture.prepare();
  stay();
  if (stage.still) clock.stop();
  else drawOnDemand();
};

/** @type {Stage} */
const api = {
  still: false,
  advance: clock.advance,

  async settle() {
    await settle();
    return ofb.held.splice(0);
  },

  async pose() {
    overlay.hide(true);
    await loadImages();
    picture.draw();
    return ofb.view()?.ticks();
  },

  draw: picture.draw,
  drawStock: picture.drawStock,
  overlay,

  async present(intents, sections) {
    overlay.show(sections);
    // A still page's camera is the agent's.
    if (!stage.still) await frameAction(intents);
    await loadImages();
    repaint();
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
      picture.draw();
    }
    if (feed.waiting() > 0) return false;
    feed.hold(false);
    repaint();
    return true;
  },
};
globalThis.stage = api;
