// Spares a page that nobody looks at from painting. With no GPU that takes several times as long as the engine.

const hidden = new CSSStyleSheet();
hidden.replaceSync("html { display: none }");
document.adoptedStyleSheets = [hidden];

// The client drops its renderer when told that the context is lost, and plays on.
Object.defineProperty(window, "__webglView", {
  /** @param {{canvas?: HTMLCanvasElement}} view */
  set(view) {
    view.canvas?.dispatchEvent(new Event("webglcontextlost"));
  },
});
