// Makes the renderer draw the present tick. Left alone it spreads changes of
// territory over nine frames, and lets names and troop counts trail behind.
/* global client, mendGlyphs, ofb, release */
/* exported picture */

const picture = (() => {
  /** Snaps the names to what the last update said. */
  let snapNames = () => {};
  let stock = false;
  const renderer = () => window.__webglView?.renderer;

  /** Skips two kinds of work that paint no pixel, and take most of a frame when there is no GPU. @param {Renderer} gpu */
  function skipBlankWork({ namePass, railroadPass }) {
    // Names are drawn for 1,024 players, however few there are.
    const { textProgram, iconProgram, statusIconProgram } = namePass;
    textProgram.draw = (camera, settings, shape, most, ...rest) => {
      const players = stock ? Number(most) : namePass.slots.size;
      iconProgram.maxPlayers = statusIconProgram.maxPlayers = players;
      Object.getPrototypeOf(textProgram).draw.call(textProgram, camera, settings, shape, players, ...rest);
    };
    // Every pixel is searched for rails, even on a map that has none.
    railroadPass.draw = (...args) => {
      if (stock || release.hasRails(railroadPass)) {
        Object.getPrototypeOf(railroadPass).draw.apply(railroadPass, args);
      }
    };
  }

  function prepare() {
    const view = window.__webglView;
    if (!view) return;
    if (!client) throw new Error("this client's renderer and HUD cannot be reached");
    const missing = ["namePass", "railroadPass", "territoryPass"].filter((name) => !(name in view.renderer));
    if (missing.length > 0) throw new Error(`this client's renderer lacks ${missing.join(", ")}`);
    skipBlankWork(view.renderer);
    const updateNames = view.updateNames.bind(view);
    view.updateNames = (names, players, snap, status) => {
      snapNames = () => updateNames(names, players, true, status);
      updateNames(names, players, snap, status);
    };
  }

  /** Lets each part of the HUD read the game again, as an update would, but with no news in it. */
  function refreshHUD() {
    if (!client) return;
    const { gameView, renderer: hud } = client;
    gameView.updatesSinceLastTick = () => null;
    try {
      // The control panel is never stale, and compares each reading with the last.
      for (const layer of hud.layers) if (layer.localName !== "control-panel") layer.tick?.();
    } finally {
      delete gameView.updatesSinceLastTick;
    }
  }

  /** Runs the page's animations for a frame, without painting the map. */
  function animate() {
    const gpu = renderer();
    if (!gpu) return;
    gpu.draw = () => {};
    try {
      ofb.frames.draw();
    } finally {
      delete gpu.draw;
    }
  }

  function draw() {
    const gpu = renderer();
    if (gpu === null || gpu?.gl.isContextLost()) throw new Error("the page lost its WebGL context");
    gpu?.territoryPass.flushAllDripBuckets();
    snapNames();
    mendGlyphs();
    ofb.frames.draw();
  }

  function drawStock() {
    stock = true;
    ofb.frames.draw();
    stock = false;
  }

  return { prepare, refreshHUD, animate, draw, drawStock };
})();
