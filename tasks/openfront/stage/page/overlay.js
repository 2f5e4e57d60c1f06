// Tells a person what the agent chose and what came of it. It takes no input.
/* exported overlay */

const overlay = (() => {
  const COLOURS = { plain: "#fff", claim: "#c9d1d9", good: "#7ee2b8", bad: "#ffab70" };
  const panel = document.createElement("div");
  panel.id = "ofb-overlay";
  panel.style.cssText = `position: fixed; top: 72px; right: 16px; z-index: 2147483647; width: 380px; max-height: 70vh; overflow: hidden;
    box-sizing: border-box; padding: 4px 12px 10px; border-radius: 8px; background: #0d1117e6; font: 13px/1.35 sans-serif;
    overflow-wrap: anywhere; pointer-events: none`;

  /** @param {string} text @param {string} style */
  const row = (text, style) => {
    const element = document.createElement("div");
    element.textContent = text;
    element.style.cssText = style;
    return element;
  };

  return {
    /** @param {Section[]} sections */
    show(sections) {
      const rows = sections.flatMap(({ title, lines }) => [
        row(title, "margin-top: 8px; color: #8b949e; font-size: 11px; letter-spacing: 0.06em; text-transform: uppercase"),
        ...lines.map(({ text, tone }) => row(text, `margin-top: 2px; color: ${COLOURS[tone]}`)),
      ]);
      panel.replaceChildren(...rows);
      if (rows.length > 0) document.documentElement.append(panel);
    },
    /** @param {boolean} hidden */
    hide(hidden) {
      panel.style.display = hidden ? "none" : "";
    },
  };
})();
