// The list of runs. Its filters and order are kept in the address.

/** @import { Listing, Route, Row } from "./types.js" */
import { link, remember } from "./address.js";
import { columns } from "./columns.js";
import { fill, h } from "./dom.js";
import { count, number, shortID } from "./format.js";
import { get, poll } from "./source.js";
import { ending, icon, verbatim } from "./widgets.js";

const pageSize = 100;

/** What each filter reads from a run. @type {Record<string, {all: string, of: (row: Row) => string[]}>} */
const filters = {
  agent: { all: "Any agent", of: (row) => [row.agent] },
  scenario: { all: "Any scenario", of: (row) => [row.scenario || row.task] },
  result: { all: "Any result", of: (row) => [ending(row)] },
  mode: { all: "Any mode", of: (row) => [row.mode] },
  eval: { all: "Any evaluation", of: (row) => [row.eval ?? ""] },
  fault: {
    all: "Any faults",
    of: (row) => Object.entries({ ...row.trouble, fallback: row.totals.fallbacks }).flatMap(([kind, n]) => (n ? [kind] : [])),
  },
};

/** Filters apply to each seat of a shared match, whose row then shows the best that passes. @param {Row[]} rows @param {URLSearchParams} query */
function select(rows, query) {
  const terms = (query.get("q") ?? "").toLowerCase().split(/\s+/);
  const ids = query.get("ids") ? new Set(query.get("ids")?.split(".")) : undefined;
  const passes = (/** @type {Row} */ row) => {
    const text = [row.id, row.agent, row.provider, row.scenario, row.seed, row.eval, row.task, row.game, row.mode, row.memory, ending(row)].join(" ").toLowerCase();
    return (ids?.has(row.id) ?? true) && terms.every((term) => text.includes(term)) &&
      Object.entries(filters).every(([name, { of }]) => !query.get(name) || of(row).includes(query.get(name) ?? ""));
  };
  const place = (/** @type {Row} */ row) => row.result?.match?.placement ?? 0;
  const kept = rows.flatMap((row) => {
    const [best] = (row.seats ?? [row]).filter(passes).sort((a, b) => place(a) - place(b));
    return best ? [row.seats ? { ...best, seats: row.seats, totals: row.totals, trouble: row.trouble } : best] : [];
  });
  const { column, sign } = order(query);
  return kept
    .map((row) => ({ row, value: column.value(row) }))
    .sort((a, b) => sign * (a.value < b.value ? -1 : a.value > b.value ? 1 : 0))
    .map(({ row }) => row);
}

/** @param {URLSearchParams} query */
function order(query) {
  const sort = query.get("sort") ?? "-started";
  const column = columns.find(({ key }) => key === sort.replace("-", "")) ?? columns[0];
  return { column, sign: sort.startsWith("-") ? -1 : 1 };
}

/** @param {string} dir */
function welcome(dir) {
  return h("section.empty", {},
    h("h1", {}, "No runs yet"),
    h("p", {}, "Nothing is stored in ", h("code", {}, dir), ". Start a run in another terminal and it will appear here, live."),
    h("h2", {}, "Play a practice match, with no game or key"), verbatim("ofb run --game practice --agent greedy"),
    h("h2", {}, "Let a model play the real client"), verbatim("ofb run --game DIR --model MODEL"),
    h("h2", {}, "Load someone else's runs, or look in another folder"), verbatim("ofb import FILE"), verbatim("ofb view --data DIR"));
}

class RunList {
  shown = pageSize;
  /** The runs ticked for comparison. @type {string[]} */
  ticked = [];
  /** @type {Row[]} */
  rows = [];
  heading = h("div.title");
  menus = h("div.menus");
  table = h("div.sheet");
  tray = h("div.tray");

  /** @param {URLSearchParams} query */
  constructor(query) {
    this.query = query;
    if (query.get("with")) this.ticked.push(query.get("with") ?? "");
    const search = h("input", {
      type: "search", placeholder: "Search by agent, seed or ID", "aria-label": "Search", value: query.get("q") ?? "",
      oninput: (/** @type {Event} */ event) => this.setFrom("q", event),
    });
    this.element = h("section.page", {}, this.heading, h("div.filters", {}, search, this.menus), this.table, this.tray);
  }

  /** @param {string} name @param {Event} event */
  setFrom(name, event) {
    this.set(name, /** @type {HTMLInputElement} */ (event.target).value);
  }

  /** @param {string} name @param {string} value */
  set(name, value) {
    this.query.set(name, value);
    this.shown = pageSize;
    remember(link([], this.query));
    this.draw();
  }

  /** @param {Row[]} rows */
  load(rows) {
    this.rows = rows;
    // Rebuilding a menu would shut it under the pointer.
    if (!this.menus.contains(document.activeElement)) fill(this.menus, Object.entries(filters).map(([name, filter]) => this.menu(name, filter)));
    this.draw();
  }

  /** @param {string} name @param {(typeof filters)[string]} filter */
  menu(name, { all, of }) {
    const chosen = this.query.get(name) ?? "";
    const values = new Set(this.rows.flatMap((row) => row.seats ?? [row]).flatMap(of));
    if (values.size < (name === "fault" ? 1 : 2) && !chosen) return false;
    return h("select", { name, "aria-label": name, onchange: (/** @type {Event} */ event) => this.setFrom(name, event) },
      h("option", { value: "" }, all),
      [...values.add(chosen)].filter(Boolean).sort().map((value) => h("option", { value, selected: value === chosen }, value)));
  }

  draw() {
    const rows = select(this.rows, this.query);
    const narrowed = rows.length < this.rows.length;
    fill(this.heading, h("h1", {}, "Runs"),
      h("span.muted", {}, narrowed ? `${number(rows.length)} of ${number(this.rows.length)}` : number(rows.length)),
      narrowed && h("a", { href: link([]) }, "Show all"));
    const more = () => {
      this.shown += 5 * pageSize;
      this.draw();
    };
    fill(this.table,
      h("table.runs", {},
        h("thead", {}, h("tr", {}, h("th.tick", { "aria-label": "Compare" }), columns.map((column) => this.head(column)))),
        h("tbody", {}, rows.slice(0, this.shown).map((row) => this.line(row)))),
      !rows.length && h("p.note", {}, "No run matches these filters."),
      rows.length > this.shown && h("button.more", { onclick: more }, `Show more (${count(rows.length - this.shown, "run")} left)`));
    this.drawTray();
  }

  /** @param {(typeof columns)[number]} column */
  head(column) {
    const now = order(this.query);
    const active = now.column === column;
    const descend = active ? now.sign > 0 : column.style.includes("figure") || column.key === "started";
    return h(`th.${column.style}`, { "aria-sort": active && (now.sign > 0 ? "ascending" : "descending") },
      h("button", { "data-sort": column.key, onclick: () => this.set("sort", (descend ? "-" : "") + column.key) }, column.label));
  }

  /** @param {Row} row */
  line(row) {
    const open = (/** @type {MouseEvent} */ event) => {
      if (event.target instanceof Element && !event.target.closest("a, .tick") && !String(getSelection())) location.hash = link(["run", row.id]);
    };
    const box = h("input", { type: "checkbox", value: row.id, "aria-label": `Compare ${shortID(row.id)}`, onchange: () => this.tick(row.id) });
    return h("tr", { onclick: open }, h("td.tick", {}, row.task === "openfront" && h("label", {}, box)),
      columns.map((column) => h(`td.${column.style}`, {}, column.cell(row))));
  }

  /** @param {string} id */
  tick(id) {
    this.ticked = this.ticked.includes(id) ? this.ticked.filter((other) => other !== id) : [...this.ticked.slice(0, 1), id];
    this.drawTray();
  }

  drawTray() {
    for (const box of this.table.querySelectorAll("input")) box.checked = this.ticked.includes(box.value);
    const names = this.ticked.map(shortID);
    fill(this.tray, names.length === 1 && h("span", {}, "Tick a run to compare with ", h("code", {}, names[0])),
      names.length === 2 && h("a.button.primary", { href: link(["compare", ...this.ticked]) }, icon("compare"), `Compare ${names.join(" and ")}`));
  }
}

/** @param {Route} route */
export async function listPage({ query, signal }) {
  document.title = "Runs · ofb";
  const list = new RunList(query);
  const page = h("div");
  let seen = "";
  const refresh = async () => {
    /** @type {Listing} */
    const { dir, runs } = await get("runs", signal);
    const now = JSON.stringify(runs);
    if (now === seen) return true;
    seen = now;
    list.load(runs);
    if (!runs.length) fill(page, welcome(dir));
    else if (!page.contains(list.element)) fill(page, list.element);
    return true;
  };
  await refresh();
  poll(refresh, 2500, signal);
  return page;
}
