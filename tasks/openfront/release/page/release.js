// What differs between releases in the game's page.

// v0.33 declines software WebGL, which is too slow for a person in real time. Under ofb the game waits, so
// the client gets the context that the browser has, and is not told which kind it is.
const getContext = HTMLCanvasElement.prototype.getContext;
/** @type {(this: HTMLCanvasElement, kind: string, options?: object) => any} */
HTMLCanvasElement.prototype.getContext = function (kind, options) {
  return getContext.call(this, kind, { ...options, failIfMajorPerformanceCaveat: false });
};
const getExtension = WebGL2RenderingContext.prototype.getExtension;
/** @type {(this: WebGL2RenderingContext, name: string) => any} */
WebGL2RenderingContext.prototype.getExtension = function (name) {
  return name === "WEBGL_debug_renderer_info" ? null : getExtension.call(this, name);
};

/** @type {PageRelease} */
const api = {
  refusal() {
    if (document.querySelector("webgl-gate")) return "it needs WebGL 2, which this browser does not offer; --view off needs none";
    return document.getElementById("error-modal")?.textContent?.trim().slice(0, 400);
  },

  hasRails(pass) {
    const any = (/** @type {Uint8Array | null | undefined} */ rails) => [1, 2, 3, 4, 5, 6, 7].some((kind) => rails?.includes(kind));
    if (pass.ghostTiles) return pass.ghostTiles.size > 0 || any(pass.liveRailroadRef);
    return !pass.cpuRailroadState || any(pass.cpuRailroadState) || any(pass.cpuGhostRailState);
  },
};
Object.assign(globalThis, { release: api });
