// An evaluation's report. The server draws it, as `ofb report` does, with each figure linked to its runs.

/** @import { Route } from "./types.js" */
import { link } from "./address.js";
import { h } from "./dom.js";
import { get, getDocument } from "./source.js";

/** @param {Route} route */
export async function reportPage({ path, signal }) {
  const chosen = path[1] ?? "";
  document.title = `${chosen || "Reports"} · ofb`;
  /** @type {[string[] | null, Document]} */
  const [names, report] = await Promise.all([get("evaluations", signal), getDocument(`report?${new URLSearchParams({ eval: chosen })}`)]);
  const article = h("div.article");
  // A shadow root keeps the report's styles and the viewer's apart.
  const root = article.attachShadow({ mode: "open" });
  root.append(h("link", { rel: "stylesheet", href: "report.css", onload: () => root.append(...report.body.children) }));
  const choices = ["", ...(names ?? [])].map((name) =>
    h("a.button", { href: link(name ? ["report", name] : ["report"]), "aria-current": name === chosen && "page" }, name || "All matches"));
  return h("section.reports", {}, choices.length > 1 && h("nav", { "aria-label": "Evaluations" }, choices), article);
}
