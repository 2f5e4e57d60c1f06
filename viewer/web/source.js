// Where data comes from: the server, or the offline file itself.

/** @import { Offline, Step, Timeline } from "./types.js" */

const embedded = document.getElementById("offline")?.textContent;
/** @type {Offline | undefined} */
export const offline = embedded ? JSON.parse(embedded) : undefined;

const silence = "The viewer does not answer. Is `ofb view` still running?";

/** @param {string} path @param {AbortSignal} signal */
export async function get(path, signal) {
  const response = await fetch(`api/${path}`, { signal }).catch(() => {
    throw new Error(silence);
  });
  if (!response.ok) throw new Error((await response.text()).trim());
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

/**
 * Calls refresh at an interval while the page is in view, until it returns
 * false. The page says so while refreshing fails, so stale data never looks live.
 * @param {() => Promise<boolean>} refresh
 * @param {number} ms
 * @param {AbortSignal} signal
 */
export async function poll(refresh, ms, signal) {
  for (let more = !offline; more; ) {
    await new Promise((wake) => setTimeout(wake, ms));
    if (signal.aborted) return;
    if (document.hidden) continue;
    const answer = await refresh().catch(() => undefined);
    document.body.classList.toggle("cut-off", answer === undefined && !signal.aborted);
    more = answer !== false;
  }
}
