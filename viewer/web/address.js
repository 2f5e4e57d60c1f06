// Addresses live after the #, so that they work in the offline file too.

import { site } from "./source.js";

/** The file of a static site that has a page, unless it is this one. @param {(string | number)[]} path */
function fileOf([page, run = ""]) {
  if (!site) return "";
  if (page === "run") return site.files?.[run] ?? "";
  return site.listing ? "" : site.index;
}

/**
 * @param {(string | number)[]} path
 * @param {Record<string, string> | URLSearchParams} [query] empty values are left out
 */
export function link(path, query = {}) {
  const search = String(new URLSearchParams([...new URLSearchParams(query)].filter(([, value]) => value)));
  return `${fileOf(path)}#/${path.map(encodeURIComponent).join("/")}${search && "?"}${search}`;
}

export function current() {
  const url = new URL(`ofb:${location.hash.slice(1)}`);
  return { path: url.pathname.split("/").filter(Boolean).map(decodeURIComponent), query: url.searchParams };
}

/** @typedef {{scroll?: number, rows?: number, open?: boolean[]}} Place how the reader left a page, beyond its address */

/** What the history entry does not have yet. @type {{address?: string, place?: Place}} */
let pending = {};
let timer = 0;

function drop() {
  clearTimeout(timer);
  [pending, timer] = [{}, 0];
}

function flush() {
  if (timer) history.replaceState(place(), "", pending.address);
  drop();
}

/** Browsers ration changes to an entry, and a scrub makes hundreds. @param {typeof pending} change */
function soon(change) {
  Object.assign(pending, change);
  timer ||= window.setTimeout(flush, 120);
}

addEventListener("popstate", drop);
addEventListener("hashchange", drop);
addEventListener("click", flush, { capture: true });
addEventListener("beforeunload", flush);

/** Changes the address without a new page or a history entry. @param {string} address */
export const remember = (address) => soon({ address });

/** @returns {Place} */
export const place = () => ({ ...history.state, ...pending.place });

/** Keeps something for Back and Reload. @param {Place} change */
export const keep = (change) => soon({ place: { ...pending.place, ...change } });

/** Follows an address as a link would. @param {string} address */
export function go(address) {
  flush();
  location.assign(address);
}
