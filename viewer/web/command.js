// Commands to copy. They work from any folder, whatever a record has put in their words.

/** @import { Run } from "./types.js" */
import { h } from "./dom.js";
import { shortID } from "./format.js";
import { offline, site } from "./source.js";
import { verbatim } from "./widgets.js";

/** The folder of the store. A file that may be passed on knows none. */
export const dataDir = document.querySelector("meta[name=data]")?.getAttribute("content") ?? "";

/** Double quotes where they are enough, since every system's shell reads those. @param {string} word */
function quote(word) {
  if (/^[\w./:=@+-]+$/.test(word)) return word;
  return /^[\p{L}\p{N} _./:=@+,()'-]+$/u.test(word) ? `"${word}"` : `'${word.replace(/\p{Cc}/gu, " ").replaceAll("'", "'\\''")}'`;
}

/** Its lines break between words only. @param {(string | number)[]} given the words after ofb */
export function command(...given) {
  const words = ["ofb", ...given, ...(dataDir ? ["--data", dataDir] : [])].map((word) => quote(String(word)));
  return verbatim(words.join(" "), words.map((word, i) => [i > 0 && " ", h("span", {}, word)]));
}

/** A command about a run, with what else it needs. @param {Run} run @param {string} name @param {(string | number)[]} flags */
export function commandFor({ id, spec, setup }, name, ...flags) {
  const needs = [
    offline && (site ? `ofb import ${site.bundle} comes first.` : "The run must be in your store."),
    setup.game !== "practice" && !spec.where && "It needs the game: set OFB_GAME, or add --game DIR.",
  ].filter(Boolean);
  return h("div.order", {}, command(name, shortID(id), ...flags), needs.length > 0 && h("small", {}, needs.join(" ")));
}
