// Numbers and names as the pages print them.

/** @import { Party, Run, Usage } from "./types.js" */

const exact = new Intl.NumberFormat("en", { maximumFractionDigits: 20 });
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const day = new Intl.DateTimeFormat("en", { year: "numeric", month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

/** @param {number} n */
export const number = (n) => exact.format(n);
/** @param {number} n */
export const compact = (n) => short.format(n);
/** @param {number} n */
export const percent = (n) => `${n > 0 && n < 0.1 ? n.toFixed(2) : n.toFixed(1)}%`;
/** @param {number} n */
export const score = (n) => n.toFixed(1);
/** @param {string} time */
export const date = (time) => day.format(new Date(time));
/** @param {string} code */
export const words = (code) => code.replace("_id", " ID").replace("_json", " JSON").replaceAll("_", " ");
/** An action's label without its fine print. @param {string} label */
export const briefly = (label) => label.replace(/ \([^(]*[a-z][^(]*\)$/, "");
/** No prefix names a later seat of a shared match. @param {string} id */
export const shortID = (id) => (/-\d$/.test(id) ? id : id.slice(0, 8));
/** @param {number} n @param {string} noun */
export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
/** @param {number} ms */
export const duration = (ms) => (ms < 1000 ? `${Math.round(ms)} ms` : ms < 1e5 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 6e4)} min`);

/** The game's clock. A tick is a tenth of a second. @param {number} tick */
export function clock(tick) {
  const seconds = Math.floor(tick / 10);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** A lower bound is never shown as the cost. @param {Usage} usage */
export function cost({ cost_usd: known, cost_unknown: unknown, held_usd: held = 0 }) {
  if (unknown && !held) return "unknown";
  const usd = known + held;
  return `${held ? "up to " : ""}$${usd === 0 || usd >= 1 ? usd.toFixed(2) : usd < 0.01 ? number(Number(usd.toPrecision(2))) : usd.toFixed(3)}`;
}

/** @param {number} n */
export function ordinal(n) {
  return `${n}${(Math.floor(n / 10) % 10 !== 1 && ["", "st", "nd", "rd"][n % 10]) || "th"}`;
}

/** @type {Party[]} */
export const parties = ["model", "provider", "game", "harness"];

/** @param {Party} party @param {Run} [run] says whether a model played, and on what */
export function partyName(party, run) {
  if (party === "model" && run && !run.spec.model) return "Agent";
  if (party === "game" && run && run.spec.task !== "openfront") return "Site";
  return party.charAt(0).toUpperCase() + party.slice(1);
}

/** @param {string} text @returns {import("./types.js").Json | undefined} */
export function parseJSON(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** @param {import("./types.js").Json | undefined} value @returns {Record<string, import("./types.js").Json>} its fields, if it has any */
export const fields = (value) => (value && typeof value === "object" && !Array.isArray(value) ? value : {});
