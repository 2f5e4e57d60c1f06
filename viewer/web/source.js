// Where data comes from: the server, or the offline file itself.

/** @import { Offline, Step, Timeline } from "./types.js" */
import { fill, h } from "./dom.js";

const embedded = document.getElementById("offline")?.textContent;
/** @type {Offline | undefined} */
export const offline = embedded ? JSON.parse(embedded) : undefined;
/** Set in the files of a static site. */
export const site = offline?.site;

/** What was asked for is not in the store, or there is no store. */
export class NotFound extends Error {}

const silence = "The viewer does not answer. Is `ofb view` still running?";

/** @param {string} path @param {AbortSignal} signal */
export async function get(path, signal) {
  if (offline) throw new NotFound("This file does not hold that page.");
  const response = await fetch(`api/${path}`, { signal }).catch(() => {
    throw new Error(silence);
  });
  if (!response.ok) throw new (response.status === 404 ? NotFound : Error)((await response.text()).trim());
  return response.json();
}

/**
 * Loads HTML that the server has escaped. Under the page's policy this is the
 * only way to parse any, so no other string can become markup.
 * @param {string} path
 * @returns {Promise<Document>}
 */
export function getDocument(path) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("GET", `api/${path}`);
    request.onload = () => (request.status === 200 ? resolve(request.response) : reject(new Error(request.responseText.trim())));
    request.onreadystatechange = () => {
      // An error comes as plain text.
      if (request.readyState === request.HEADERS_RECEIVED && request.status === 200) request.responseType = "document";
    };
    request.onerror = () => reject(new Error(silence));
    request.send();
  });
}

/** A run of the offline file, and its first for any other name. @param {string} id */
const saved = (id) => offline?.runs.find(({ timeline }) => timeline.run.id === id) ?? offline?.runs[0];

/** @param {string} run @param {AbortSignal} signal @returns {Promise<Timeline>} */
export async function getTimeline(run, signal, framesFrom = 0) {
  return saved(run)?.timeline ?? get(`runs/${encodeURIComponent(run)}?frames_from=${framesFrom}`, signal);
}

/** @param {string} run @param {number} index @param {AbortSignal} signal @returns {Promise<Step>} */
export async function getStep(run, index, signal) {
  return saved(run)?.steps[index] ?? get(`runs/${run}/steps/${index}`, signal);
}

/** @param {string} hash */
export function imageURL(hash) {
  return offline ? `data:image/png;base64,${offline.images[hash] ?? ""}` : `api/images/${encodeURIComponent(hash)}`;
}

/** Says why the page is not up to date. It is empty while it is. */
export const staleNotice = h("p.stale", { role: "status" });

/**
 * Calls refresh whenever the store has changed, while the page is in view. The
 * page says so while that fails, so stale data never looks live.
 * @param {() => Promise<unknown>} refresh
 * @param {AbortSignal} signal
 * @param {() => boolean} [live] whether it shows a run under way, whose process may die without a write
 */
export async function follow(refresh, signal, live = () => false) {
  for (let seen, took = 0; !offline; ) {
    // A page that is slow to make must not take the cores from the runs that it shows.
    await new Promise((wake) => setTimeout(wake, Math.max(700, (live() ? 2 : 8) * took)));
    if (signal.aborted) return;
    if (document.hidden) continue;
    const began = performance.now();
    let problem = "";
    try {
      const version = await get("version", signal);
      if (version !== seen || live()) await refresh();
      seen = version;
    } catch (error) {
      problem = `Not updating: ${messageOf(error)}`;
    }
    if (!signal.aborted && staleNotice.textContent !== problem) fill(staleNotice, problem);
    took = Math.min(performance.now() - began, 2000);
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
