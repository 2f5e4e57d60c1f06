// Beside the map: the standings, what the flags add up to, and the agent's notes.

/** @import { Cursor } from "./cursor.js" */
/** @import { Story } from "./story.js" */
/** @import { Flag } from "./types.js" */
import { fill, h, onResize, refill } from "./dom.js";
import { compact, count, fields, parties, partyName, percent } from "./format.js";
import { speech } from "./talk.js";
import { glyph, note, tabs } from "./widgets.js";

const shownRivals = 6;

/** @param {string} style @param {number} share from 0 to 1 */
function meter(style, share) {
  const part = h(`i.${style}`);
  part.style.width = `${100 * Math.min(1, share)}%`;
  return part;
}

/** @param {Story} story @param {number} at */
function standings(story, at) {
  const ranked = (story.moments[at]?.board.standings ?? []).toSorted((a, b) => b.territory_percent - a.territory_percent);
  const own = story.standing(story.own, at);
  const rivals = ranked.filter((standing) => standing !== own).filter(({ id }, i) => i < shownRivals || story.indexOf(id) in story.seats);
  return [
    h("thead", {}, h("tr", {}, h("th", {}, "Player"), h("th", {}, "Land"), h("th", { title: "As the game shows them; the bar is the share of capacity" }, "Troops"))),
    h("tbody", {}, ranked.filter((standing) => standing === own || rivals.includes(standing)).map((standing) => {
      const player = story.indexOf(standing.id);
      const name = player < 0 ? standing.id : story.name(player);
      const full = standing.troops / (standing.max_troops || Infinity);
      return h(`tr.${story.colour(player)}.${standing === own ? "own" : ""}`, { title: `${name}: ${percent(100 * full)} of troop capacity, ${compact(standing.gold)} gold` },
        h("td", {}, h("i.swatch"), name), h("td", {}, percent(standing.territory_percent)),
        h("td", {}, compact(standing.troops), h("div.meter", {}, meter("level", full))));
    })),
  ];
}

/** @param {Story} story */
function holdSummary({ timeline: { holds }, run }) {
  const chosen = holds.total - holds.forced;
  return holds.total > 0 && h("div.holds", {},
    h("b", {}, `${count(holds.total, "hold")} at ${holds.percent}% capacity or more`),
    h("p", {}, holds.forced ? `${holds.forced} ${holds.forced > 1 ? "were" : "was"} forced by the menu.` : `The ${partyName("model", run).toLowerCase()} had a way out of each.`),
    h("div.meter", {}, meter("by-harness", holds.forced / holds.total), meter("by-model", chosen / holds.total)));
}

/** One button for each kind of flag, which goes to its next place. @param {Story} story @param {Cursor} cursor */
function findings(story, cursor) {
  const length = (/** @type {Flag[]} */ flags) => new Set(flags.flatMap(({ from, to }) => Array.from({ length: to - from + 1 }, (_, i) => from + i))).size;
  const kinds = parties
    .flatMap((party) => [...Map.groupBy(story.timeline.flags.filter((flag) => flag.party === party), (flag) => flag.title)].map(([title, flags]) => ({ party, title, flags })))
    .sort((a, b) => length(b.flags) - length(a.flags));
  const buttons = kinds.map(({ party, title, flags }) =>
    h(`button.finding.by-${party}`, { title: "Go to the next", onclick: () => cursor.jump(flags.map((flag) => flag.from)) },
      glyph(party), h("span", {}, title, h("small", {}, partyName(party, story.run))), h("b", { title: "Decisions" }, length(flags))));
  return {
    nodes: [holdSummary(story), ...buttons, !kinds.length && note("Nothing is flagged: no fault, no failed action and no suspect play.")],
    covers: (/** @type {number} */ i) => !!kinds[i]?.flags.some(({ from, to }) => from <= cursor.at && cursor.at <= to),
  };
}

/** Every message of the match, whoever it was for. @param {Story} story @param {Cursor} cursor @param {string} search */
function talk(story, cursor, search) {
  const found = story.messages.filter(({ from, text }) => `${story.name(from)} ${text}`.toLowerCase().includes(search.toLowerCase()));
  const buttons = found.map((message) => h("button.said", { onclick: () => cursor.go(message.at) }, h("b", {}, message.at), speech(story, message)));
  return {
    nodes: [(!!search || !found.length) && note(`${found.length} of ${count(story.messages.length, "message")}`), ...buttons],
    covers: (/** @type {number} */ i) => found[i]?.at === found.findLast(({ at }) => at <= cursor.at)?.at,
  };
}

/** Every claim and scratchpad in order, to read or search as one text. @param {Story} story @param {Cursor} cursor @param {string} search */
function notes(story, cursor, search) {
  const found = story.decisions.flatMap(({ claim, notes: pad = "" }, at) =>
    ((claim || pad) && `${claim}\n${pad}`.toLowerCase().includes(search.toLowerCase()) ? [{ claim, pad, at }] : []));
  const buttons = found.map(({ claim, pad, at }) => h("button.said", { onclick: () => cursor.go(at) }, h("b", {}, at), h("span", {}, claim, pad && h("small.pad", {}, pad))));
  return {
    nodes: [(!!search || !found.length) && note(`${found.length} of ${count(story.decisions.length, "decision")}`), ...buttons],
    covers: (/** @type {number} */ i) => found[i]?.at === cursor.at,
  };
}

/** Not scrollIntoView, which would move a narrow page too. @param {HTMLElement} list */
function revealNote(list) {
  const current = list.querySelector(".said.current");
  if (!(current instanceof HTMLElement)) return;
  list.scrollTop = Math.min(current.offsetTop, Math.max(list.scrollTop, current.offsetTop + current.offsetHeight - list.clientHeight));
}

/** @param {Story} story @param {Cursor} cursor @param {AbortSignal} signal */
export function sidebar(story, cursor, signal) {
  const table = h("table.standings");
  const list = h("div.entries");
  const search = /** @type {HTMLInputElement} */ (h("input", { type: "search", placeholder: "Search", "aria-label": "Search the list below", oninput: () => update() }));
  const talks = story.messages.length > 0 || !!fields(story.run.spec.settings)["talk"];
  let chosen = talks ? "talk" : "flags";
  let view = findings(story, cursor);
  let at = -1;
  const point = (/** @type {Element} */ parent) => parent.querySelectorAll("button").forEach((button, i) => button.classList.toggle("current", view.covers(i)));
  const update = () => {
    view = chosen === "flags" ? findings(story, cursor) : (chosen === "talk" ? talk : notes)(story, cursor, search.value);
    search.hidden = chosen === "flags";
    const fresh = h("div", {}, view.nodes);
    point(fresh);
    refill(list, [...fresh.children]);
  };
  update();
  onResize(list, () => revealNote(list), signal);
  cursor.watch(() => {
    fill(table, standings(story, cursor.at));
    point(list);
    if (at !== cursor.at) revealNote(list);
    at = cursor.at;
  });
  const choose = (/** @type {string} */ key) => {
    chosen = key;
    update();
    revealNote(list);
  };
  return { update, element: h("aside.sidebar", {}, table, tabs({ ...(talks && { talk: "Talk" }), flags: "Flags", notes: "Notes" }, chosen, choose), search, list) };
}
