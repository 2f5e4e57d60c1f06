// The frame around every page, and the choice of page.

/** @import { Route } from "./types.js" */
import { current, keep, link, place } from "./address.js";
import { comparePage } from "./compare.js";
import { fill, h, onKeys, refill } from "./dom.js";
import { listPage } from "./list.js";
import { reportPage } from "./report.js";
import { runPage } from "./run.js";
import { messageOf, offline, site, staleNotice } from "./source.js";
import { tokenKey } from "./tracks.js";
import { icon, iconButton } from "./widgets.js";

const shortcuts = [
  ["← →", "Step one decision; ten with Shift"],
  ["Home End", "Go to the start or the end"],
  ["Space", "Play or pause"],
  ["N P", "Go to the next or the previous flag or mistake"],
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

/** A site opens on its report. @param {string[]} path */
function pageOf([first]) {
  if (offline && !site?.listing) return runPage;
  if (first === "report" || (site && !location.hash)) return reportPage;
  return first === "run" ? runPage : first === "compare" ? comparePage : listPage;
}

const nav = h("nav");
const main = h("main");
let visit = new AbortController();

/** @param {boolean} inReports */
const sections = (inReports) => (!offline || site) && [
  h("a", { href: link([]), "aria-current": !inReports && "page" }, "Runs"),
  h("a", { href: link(["report"]), "aria-current": inReports && "page" }, site ? "Report" : "Reports"),
  site && h("a", { href: site.bundle, download: true, title: `Check every result with: ofb verify ${site.bundle}` }, icon("download"), "Bundle"),
];

/** The server words a command between backticks. @param {unknown} error */
function failure(error) {
  const message = messageOf(error).split("`").map((part, i) => (i % 2 ? h("code", {}, part) : part));
  return h("section.empty", { role: "alert" }, h("h1", {}, "This page cannot be shown"), h("p", {}, message), h("a.button", { href: link([]) }, "All runs"));
}

async function show() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const { scroll = 0 } = place();
  fill(staleNotice);
  try {
    /** @type {Route} */
    const route = { ...current(), signal };
    const make = pageOf(route.path);
    refill(nav, sections(make === reportPage));
    const page = await make(route);
    if (signal.aborted) return;
    fill(main, page);
    scrollTo(0, scroll);
    addEventListener("scroll", () => keep({ scroll: scrollY }), { signal });
  } catch (error) {
    if (signal.aborted) return;
    refill(main, failure(error));
    // The run may yet be imported, or the server started again.
    if (!offline) setTimeout(() => signal.aborted || show(), 2000);
  }
}

history.scrollRestoration = "manual";
// The cookie now has the token, so the address can be bookmarked or shown without it.
if (!offline && navigator.cookieEnabled) history.replaceState(history.state, "", `/${location.hash}`);
keepTheme();
document.body.append(
  h("header.top", {},
    h("a.brand", { href: link([]) }, h("img", { src: document.querySelector("link[rel=icon]")?.getAttribute("href") ?? "", alt: "" }), "ofb"),
    nav,
    iconButton("theme", "Light or dark (T)", switchTheme),
    iconButton("help", "Keys and symbols (?)", () => help.showModal())),
  main, staleNotice, help);
onKeys({
  t: switchTheme,
  "?": () => help.showModal(),
  "/": () => /** @type {HTMLElement | null} */ (document.querySelector("input[type=search]"))?.focus(),
}, new AbortController().signal);
addEventListener("hashchange", show);
show();
