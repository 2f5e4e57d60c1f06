// Brings a page with a stopped clock to rest.
/* global client, clock, feed, picture */
/* exported settle, loadImages */

/** Images that scripts are loading for textures. @type {Set<Promise<unknown>>} */
const loading = new Set();

window.Image = class extends Image {
  /** @param {string} url */
  set src(url) {
    super.src = url;
    const loaded = this.decode().catch(() => {});
    loading.add(loaded);
    void loaded.then(() => loading.delete(loaded));
  }

  get src() {
    return super.src;
  }
};

async function loadImages() {
  const images = /** @type {NodeListOf<HTMLImageElement>} */ (document.querySelectorAll("img, image"));
  const shown = [...images].filter((image) => !image.complete && image.loading !== "lazy" && image.checkVisibility());
  await Promise.allSettled([document.fonts.ready, ...loading, ...shown.map((image) => image.decode())]);
}

/** Reports whether the camera or a menu is on its way somewhere. d3 marks what it is moving. */
function moving() {
  if (client?.renderer.transformHandler.target) return true;
  return [...document.querySelectorAll("svg *")].some((element) => "__transition" in element);
}

async function settle() {
  const STEP_MS = 100;
  /** Outlasts the client's throttles on input, of which the longest is 300 ms. */
  const LEAST_STEPS = 4;
  /** A camera that cannot reach its target never stops. */
  const MOST_STEPS = 600;

  await feed.answered();
  picture.refreshHUD();
  for (let step = 0; step < LEAST_STEPS || (step < MOST_STEPS && moving()); step++) {
    await feed.answered();
    clock.advance(STEP_MS);
    // What follows the pointer is due another look once its throttle has passed.
    if (step === 0) picture.refreshHUD();
    picture.animate();
  }
  await feed.answered();
  for (const animation of document.getAnimations()) {
    if (animation.effect?.getComputedTiming().endTime === Infinity) animation.cancel();
    else animation.finish();
  }
}
