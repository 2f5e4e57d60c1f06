// An evaluation's report. The server draws it, as `ofb report` does, with each figure linked to its runs.

/** @import { Route } from "./types.js" */
import { keep, link, place } from "./address.js";
import { fill, h, keepFocus, refill } from "./dom.js";
import { follow, get, getDocument, NotFound, site } from "./source.js";
import { welcome } from "./welcome.js";

/** A shadow root keeps the report's styles and the viewer's apart. @param {string} style */
function frame(style) {
  const element = h("div.article");
  const root = element.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(style);
  root.adoptedStyleSheets = [sheet];
  const folds = (/** @type {ParentNode} */ parent) => [...parent.querySelectorAll("details")];
  root.addEventListener("toggle", () => element.isConnected && keep({ open: folds(root).map(({ open }) => open) }), { capture: true });
  const show = (/** @type {ParentNode} */ report) => {
    folds(report).forEach((fold, i) => (fold.open = place().open?.[i] ?? fold.open));
    if (!root.firstElementChild?.isEqualNode(report.firstElementChild)) keepFocus(root, () => root.replaceChildren(...report.children));
  };
  return { element, show };
}

/** @param {Route} route */
export async function reportPage({ path, signal }) {
  const chosen = site?.evaluation ?? path[1] ?? "";
  document.title = `${chosen || "Reports"} · ofb`;
  const article = frame(site?.style ?? await get("report/style", signal));
  const nav = h("nav", { "aria-label": "Evaluations" });
  const whole = h("section.reports", {}, nav, article.element);
  if (site) {
    article.show(document.importNode(/** @type {HTMLTemplateElement} */ (document.getElementById("report")).content, true));
    return whole;
  }
  const page = h("div");
  const refresh = async () => {
    /** @type {string[] | null | undefined} */
    const names = await get("evaluations", signal).catch((error) => (error instanceof NotFound && !chosen ? undefined : Promise.reject(error)));
    if (names === undefined) return refill(page, welcome("Nothing to report yet"));
    article.show((await getDocument(`report?${new URLSearchParams({ eval: chosen })}`)).body);
    refill(nav, (names?.length ? ["", ...names] : []).map((name) =>
      h("a.button", { href: link(name ? ["report", name] : ["report"]), "aria-current": name === chosen && "page" }, name || "All matches")));
    if (!page.contains(whole)) fill(page, whole);
  };
  await refresh();
  follow(refresh, signal);
  return page;
}
