// The frame around every page, and the choice of page.

/** @import { Route } from "./types.js" */
import { current, link } from "./address.js";
import { comparePage } from "./compare.js";
import { fill, h, onKeys } from "./dom.js";
import { listPage } from "./list.js";
import { reportPage } from "./report.js";
import { runPage } from "./run.js";
import { offline } from "./source.js";
import { tokenKey } from "./tracks.js";
import { iconButton } from "./widgets.js";

const shortcuts = [
  ["← →", "Step one decision; ten with Shift"],
  ["Home End", "Go to the start or the end"],
  ["Space", "Play or pause"],
  ["N P", "Go to the next or the previous flag"],
  ["[ ]", "Step through a decision's screenshots"],
  ["1–8", "Switch to that seat of a shared match"],
  ["/", "Search"],
  ["T", "Switch between light and dark"],
  ["?", "Show this help"],
];

const help = /** @type {HTMLDialogElement} */ (h("dialog", { onclick: () => help.close() },
  h("h2", {}, "Keys"),
  h("dl.keys", {}, shortcuts.map(([keys = "", what]) => [h("dt", {}, keys.split(" ").map((key) => h("kbd", {}, key))), h("dd", {}, what)])),
  h("h2", {}, "Actions on the timeline"),
  h("dl.keys", {}, tokenKey())));

/** Storage throws where a browser blocks it, and the theme is not worth a broken page. @param {string} [theme] */
function keepTheme(theme) {
  try {
    if (theme) localStorage.setItem("ofb-theme", theme);
    theme ??= localStorage.getItem("ofb-theme") ?? undefined;
  } catch { /* the choice then lasts for this visit */ }
  document.documentElement.style.colorScheme = theme ?? "";
}

function switchTheme() {
  const now = document.documentElement.style.colorScheme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  keepTheme(now === "dark" ? "light" : "dark");
}

/** @param {Route} route */
function choosePage(route) {
  const [first] = route.path;
  if (offline || first === "run") return runPage(route);
  if (first === "compare") return comparePage(route);
  return first === "report" ? reportPage(route) : listPage(route);
}

const nav = h("nav");
const main = h("main");
let visit = new AbortController();

async function show() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  document.body.classList.remove("cut-off");
  let page;
  try {
    const route = { ...current(), signal };
    const inReports = route.path[0] === "report";
    fill(nav, !offline && [
      h("a", { href: link([]), "aria-current": !inReports && "page" }, "Runs"),
      h("a", { href: link(["report"]), "aria-current": inReports && "page" }, "Reports"),
    ]);
    page = await choosePage(route);
  } catch (error) {
    page = h("section.empty", { role: "alert" }, h("h1", {}, "This page cannot be shown"),
      h("p", {}, error instanceof Error ? error.message : String(error)), h("a.button", { href: link([]) }, "All runs"));
  }
  if (signal.aborted) return;
  fill(main, page);
  scrollTo(0, 0);
}

// The cookie now has the token, so the address can be bookmarked or shown without it.
if (!offline && navigator.cookieEnabled) history.replaceState(null, "", `/${location.hash}`);
keepTheme();
document.body.append(
  h("header.top", {},
    h("a.brand", { href: link([]) }, h("img", { src: document.querySelector("link[rel=icon]")?.getAttribute("href") ?? "", alt: "" }), "ofb"),
    nav,
    h("span.pill.warn.lost", { role: "status" }, "Not updating: no answer from ofb view"),
    iconButton("theme", "Light or dark (T)", switchTheme),
    iconButton("help", "Keys and symbols (?)", () => help.showModal())),
  main, help);
onKeys({
  t: switchTheme,
  "?": () => help.showModal(),
  "/": () => /** @type {HTMLElement | null} */ (document.querySelector("input[type=search]"))?.focus(),
}, new AbortController().signal);
addEventListener("hashchange", show);
show();
