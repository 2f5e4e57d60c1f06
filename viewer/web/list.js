// The list of runs. Its filters and order are kept in the address.

/** @import { Listing, Route, Row } from "./types.js" */
import { go, keep, link, place, remember } from "./address.js";
import { columns } from "./columns.js";
import { fill, h, refill, wordsOf } from "./dom.js";
import { count, number, shortID } from "./format.js";
import { follow, get, site } from "./source.js";
import { welcome } from "./welcome.js";
import { ending, icon, iconButton } from "./widgets.js";

const pageSize = 100;

/** What each filter reads from a run. @type {Record<string, {all: string, of: (row: Row) => string[]}>} */
const filters = {
  agent: { all: "Any agent", of: (row) => [row.agent] },
  model: { all: "Any model", of: (row) => [row.player] },
  scenario: { all: "Any scenario", of: (row) => [row.scenario || row.task] },
  result: { all: "Any result", of: (row) => [ending(row)] },
  mode: { all: "Any mode", of: (row) => [row.mode] },
  eval: { all: "Any evaluation", of: (row) => [row.eval ?? ""] },
  fault: {
    all: "Any faults",
    of: (row) => Object.entries({ ...row.trouble, fallback: row.totals.fallbacks }).flatMap(([kind, n]) => (n ? [kind] : [])),
  },
};

/** A shared match's row, with the figures of one seat. @param {Row} row @param {Row} seat */
const asSeat = (row, seat) => (row.seats ? { ...seat, seats: row.seats, totals: row.totals, trouble: row.trouble } : seat);

/** @type {WeakMap<Row, string>} */
const texts = new WeakMap();

/** All that a row shows, and what it abbreviates or leaves out. @param {Row} row @param {Row} seat */
function searchText(row, seat) {
  const text = texts.get(seat) ?? [
    wordsOf(columns.map((column) => h("td", {}, column.cell(asSeat(row, seat))))),
    seat.id, seat.fork?.parent, seat.player, seat.provider, seat.task, seat.game, seat.mode, seat.memory, ending(seat),
  ].join(" ").toLowerCase();
  texts.set(seat, text);
  return text;
}

/** Filters apply to each seat of a shared match, whose row then shows the best that passes. @param {Row[]} rows @param {URLSearchParams} query */
function select(rows, query) {
  const terms = (query.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const ids = query.get("ids") ? new Set(query.get("ids")?.split(".")) : undefined;
  const passes = (/** @type {Row} */ row, /** @type {Row} */ seat) => (ids?.has(seat.id) ?? true) &&
    Object.entries(filters).every(([name, { of }]) => !query.get(name) || of(seat).includes(query.get(name) ?? "")) &&
    terms.every((term) => searchText(row, seat).includes(term));
  // The row names every seat, so a search for one agent passes them all.
  const named = (/** @type {Row} */ seat) => terms.filter((term) => `${seat.agent} ${seat.id}`.toLowerCase().includes(term)).length;
  const rank = (/** @type {Row} */ seat) => seat.result?.match?.placement ?? 0;
  const kept = rows.flatMap((row) => {
    const [best] = (row.seats ?? [row]).filter((seat) => passes(row, seat)).sort((a, b) => named(b) - named(a) || rank(a) - rank(b));
    return best ? [asSeat(row, best)] : [];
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

class RunList {
  shown = place().rows ?? pageSize;
  /** @type {Row[]} */
  rows = [];
  heading = h("div.title");
  menus = h("div.menus");
  table = h("div.sheet");
  tray = h("div.tray");
  showAll = h("a", {}, "Show all");

  /** @param {URLSearchParams} query */
  constructor(query) {
    this.query = query;
    const search = h("input", {
      type: "search", placeholder: "Search", "aria-label": "Search", value: query.get("q") ?? "",
      oninput: (/** @type {Event} */ event) => this.setFrom("q", event),
    });
    this.element = h("section.page", {}, this.heading, h("div.filters", {}, search, this.menus), this.table, this.tray);
  }

  /** The runs ticked for comparison. */
  get ticked() {
    return (this.query.get("with") ?? "").split(".").filter(Boolean).slice(0, 2);
  }

  /** @param {string} name @param {Event} event */
  setFrom(name, event) {
    this.set(name, /** @type {HTMLInputElement} */ (event.target).value);
  }

  /** @param {string} name @param {string} value */
  set(name, value) {
    this.query.set(name, value);
    remember(link([], this.query));
    this.extend(pageSize);
  }

  /** @param {number} rows how many to show */
  extend(rows) {
    this.shown = rows;
    keep({ rows });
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
    const idle = values.size < (name === "fault" ? 1 : 2) || (name === "model" && this.rows.flatMap((row) => row.seats ?? [row]).every((row) => row.player === row.agent));
    if (idle && !chosen) return false;
    return h("select", { name, "aria-label": name, onchange: (/** @type {Event} */ event) => this.setFrom(name, event) },
      h("option", { value: "" }, all),
      [...values.add(chosen)].filter(Boolean).sort().map((value) => h("option", { value, selected: value === chosen }, value)));
  }

  draw() {
    const rows = select(this.rows, this.query);
    const narrowed = rows.length < this.rows.length;
    fill(this.heading, h("h1", {}, "Runs"),
      h("span.muted", {}, narrowed ? `${number(rows.length)} of ${number(this.rows.length)}` : number(rows.length)),
      narrowed && this.showAll);
    fill(this.table,
      h("table.runs", {},
        h("thead", {}, h("tr", {}, h("th.tick", { "aria-label": "Compare" }), columns.map((column) => this.head(column)))),
        h("tbody", {}, rows.slice(0, this.shown).map((row) => this.line(row)))),
      !rows.length && h("p.note", {}, "No run matches these filters."),
      rows.length > this.shown && h("button.more", { name: "more", onclick: () => this.extend(this.shown + 5 * pageSize) }, `Show more (${count(rows.length - this.shown, "run")} left)`));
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
      if (event.target instanceof Element && !event.target.closest("a, .tick") && !String(getSelection())) go(link(["run", row.id]));
    };
    const box = h("input", { type: "checkbox", value: row.id, "aria-label": `Compare ${shortID(row.id)}`, onchange: () => this.tick(row.id) });
    return h("tr", { onclick: open }, h("td.tick", {}, row.task === "openfront" && !site && h("label", {}, box)),
      columns.map((column) => h(`td.${column.style}`, {}, column.cell(row))));
  }

  /** @param {string} id */
  tick(id) {
    const { ticked } = this;
    this.setTicked(ticked.includes(id) ? ticked.filter((other) => other !== id) : [...ticked.slice(0, 1), id]);
  }

  /** @param {string[]} ids */
  setTicked(ids) {
    this.query.set("with", ids.join("."));
    remember(link([], this.query));
    this.drawTray();
  }

  drawTray() {
    for (const box of this.table.querySelectorAll("input")) box.checked = this.ticked.includes(box.value);
    this.showAll.setAttribute("href", link([], { with: this.ticked.join(".") }));
    const names = this.ticked.map(shortID);
    fill(this.tray, names.length === 1 && h("span", {}, "Tick a run to compare with ", h("code", {}, names[0])),
      names.length === 2 && h("a.button.primary", { href: link(["compare", ...this.ticked]) }, icon("compare"), `Compare ${names.join(" and ")}`),
      names.length > 0 && iconButton("cross", "Untick", () => this.setTicked([])));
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
    const { runs } = site?.listing ?? await get("runs", signal);
    const now = JSON.stringify(runs);
    if (now === seen) return;
    seen = now;
    list.load(runs);
    if (!runs.length) refill(page, welcome("No runs yet"));
    else if (!page.contains(list.element)) fill(page, list.element);
  };
  await refresh();
  follow(refresh, signal, () => list.rows.some(({ status }) => status === "running"));
  return page;
}
