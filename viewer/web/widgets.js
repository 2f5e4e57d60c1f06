// Small parts that several pages use.

/** @import { Child } from "./dom.js" */
/** @import { Party, Result } from "./types.js" */
import { fill, h, s } from "./dom.js";
import { ordinal } from "./format.js";
import { offline } from "./source.js";

const icons = {
  play: "M5 3.2v9.6L13 8z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  back: "M10 3.5 5.5 8l4.5 4.5",
  forward: "M6 3.5 10.5 8 6 12.5",
  flag: "M4 14V2.5h8.5l-2 3 2 3H4",
  theme: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zv12M8 5h4.5M8 8h6M8 11h4.5",
  help: "M5.7 6a2.3 2.3 0 1 1 3.4 2c-.7.4-1.1.9-1.1 1.7M8 12.5v.1",
  download: "M8 2.5v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
  compare: "M2.5 3h4.5v10H2.5zM9 3h4.5v10H9z",
  fork: "M4.5 2.5v11M11.5 2.5V5c0 3-7 2-7 5.5",
  copy: "M5.5 5.5h8v8h-8zM3 10.5h-.5v-8h8V3",
  check: "m3.5 8.5 3 3 6-7",
  cross: "m4 4 8 8M12 4l-8 8",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
};

/** @param {keyof typeof icons} name */
export const icon = (name) => s(`svg.icon.${name}`, { viewBox: "0 0 16 16", "aria-hidden": "true" }, s("path", { d: icons[name] }));

/** @param {keyof typeof icons} name @param {string} title @param {() => void} onclick */
export const iconButton = (name, title, onclick) => h("button.square", { title, "aria-label": title, onclick }, icon(name));

/** @param {"good" | "bad" | "warn" | "live" | "plain"} tone @param {Child[]} children */
export const pill = (tone, ...children) => h(`span.pill.${tone}`, {}, ...children);

/** Each party has a shape as well as a colour. @param {Party} party */
export const glyph = (party) => h(`i.glyph.by-${party}`);

/** @param {string} text */
export const note = (text) => h("p.note", {}, text);

/** @param {[string, Child][]} pairs those without a value are left out */
export const figures = (pairs) =>
  h("dl.figures", {}, pairs.map(([name, value]) => value !== false && value !== undefined && value !== "" && h("div", {}, h("dt", {}, name), h("dd", {}, value))));

/** @param {string} text */
export function copyButton(text) {
  const button = iconButton("copy", "Copy", async () => {
    await navigator.clipboard.writeText(text);
    fill(button, icon("check"));
    setTimeout(() => fill(button, icon("copy")), 1200);
  });
  return button;
}

/** Text exactly as it is, with a button to copy it. @param {string} text @param {Child} [shown] the same text, in parts */
export const verbatim = (text, shown = text) => h("div.verbatim", {}, h("pre", {}, shown), copyButton(text));

/** @type {Map<string, boolean>} */
const folds = new Map();

/**
 * A section that stays open or shut from one decision to the next, and is built only when open.
 * @param {string} key
 * @param {Child} summary
 * @param {() => Child} body
 */
export function fold(key, summary, body, open = false) {
  const content = h("div.folded");
  const details = h("details", { open: folds.get(key) ?? open }, h("summary", {}, summary), content);
  const sync = () => {
    folds.set(key, details.hasAttribute("open"));
    if (folds.get(key) && !content.hasChildNodes()) fill(content, body());
  };
  details.addEventListener("toggle", sync);
  sync();
  return details;
}

/** How a run ended, in a word. Only a finished match is won or lost. @param {{status: string, result: Result | null}} run */
export function ending({ status, result }) {
  if (status === "finished" && result?.match) return result.match.won ? "won" : "lost";
  return status === "finished" && result?.success ? "done" : status;
}

/** @param {{status: string, result: Result | null}} run */
export function resultPill(run) {
  const word = ending(run);
  const match = run.result?.match;
  if (match && word === "won") return pill("good", match.win_type === "timer" ? "Won on the timer" : "Won by conquest");
  if (match && word === "lost") return pill("plain", `${match.eliminated ? "Eliminated" : "Lost"}, ${ordinal(match.placement)} of ${match.players}`);
  if (word === "running") return offline ? pill("warn", "Unfinished") : pill("live", "Live");
  return pill(word === "done" ? "good" : word === "failed" ? "bad" : "warn", word.charAt(0).toUpperCase() + word.slice(1));
}
