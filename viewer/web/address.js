// Addresses live after the #, so that they work in the offline file too.

/**
 * @param {(string | number)[]} path
 * @param {Record<string, string> | URLSearchParams} [query] empty values are left out
 */
export function link(path, query = {}) {
  const search = String(new URLSearchParams([...new URLSearchParams(query)].filter(([, value]) => value)));
  return `#/${path.map(encodeURIComponent).join("/")}${search && "?"}${search}`;
}

export function current() {
  const url = new URL(`ofb:${location.hash.slice(1)}`);
  return { path: url.pathname.split("/").filter(Boolean).map(decodeURIComponent), query: url.searchParams };
}

let timer = 0;
addEventListener("hashchange", () => clearTimeout(timer));

/**
 * Changes the address without a new page or a history entry. It waits for a
 * pause, since browsers ration such changes and a scrub makes hundreds.
 * @param {string} address
 */
export function remember(address) {
  clearTimeout(timer);
  timer = window.setTimeout(() => history.replaceState(null, "", address), 120);
}
