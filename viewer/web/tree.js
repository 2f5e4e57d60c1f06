// Any JSON as nested rows. Keys keep their exact spelling, since a model may have misread one.

/** @import { Child } from "./dom.js" */
/** @import { Json } from "./types.js" */
import { h } from "./dom.js";
import { fields, number } from "./format.js";
import { fold } from "./widgets.js";

/** @param {Json} value */
const nested = (value) => typeof value === "object" && value !== null &&
  (Array.isArray(value) ? value.some((item) => typeof item === "object" && item !== null) : Object.keys(value).length > 0);

/** @param {Json} value @param {Map<string, string>} names @returns {Child} */
function leaf(value, names) {
  if (typeof value === "number") return number(value);
  if (typeof value === "string") return [value || '""', names.has(value) && h("span.muted", {}, ` ${names.get(value)}`)];
  if (Array.isArray(value) && value.length) return value.map((item) => h("div", {}, leaf(item, names)));
  return h(value === true ? "span" : "span.muted", {}, JSON.stringify(value));
}

/** What a shut section says about itself. @param {Json} value */
function preview(value) {
  if (Array.isArray(value)) return `[${value.length}]`;
  const { name, id, tick } = fields(value);
  const label = name ?? id ?? (tick === undefined ? "" : `tick ${tick}`);
  return typeof label === "object" ? "" : String(label);
}

/**
 * @param {Json} value
 * @param {string} path names this place, so that it stays open between decisions
 * @param {Map<string, string>} [names] of players, by ID
 * @returns {HTMLElement}
 */
export function tree(value, path, names = new Map(), open = true) {
  if (!nested(value)) return h("div.tree", {}, leaf(value, names));
  const entries = Object.entries(/** @type {Record<string, Json>} */ (value));
  return h("div.tree", {}, entries.map(([key, item]) => (nested(item)
    ? fold(`${path}.${key}`, [h("code", {}, key), h("span.muted", {}, preview(item))], () => tree(item, `${path}.${key}`, names, false), open)
    : h("div.pair", {}, h("code", {}, key), h("div", {}, leaf(item, names))))));
}
