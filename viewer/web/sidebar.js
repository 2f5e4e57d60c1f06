// Beside the map: the standings, what the flags and the review add up to, and the agent's notes.

/** @import { Choice } from "./choice.js" */
/** @import { Cursor } from "./cursor.js" */
/** @import { Story } from "./story.js" */
/** @import { Flag } from "./types.js" */
import { blamed } from "./decision.js";
import { fill, h, onResize, refill } from "./dom.js";
import { compact, count, fields, partyName, percent } from "./format.js";
import { mistakeList } from "./review.js";
import { commandOf } from "./screen.js";
import { speech } from "./talk.js";
import { glyph, note } from "./widgets.js";

const shownRivals = 6;

/** @param {string} style @param {number} share from 0 to 1 */
function meter(style, share) {
  const part = h(`i.${style}`);
  part.style.width = `${100 * Math.min(1, share)}%`;
  return part;
}

/** @param {Story} story @param {number} moment */
function standings(story, moment) {
  const at = story.lastRanked(moment);
  if (at < 0) return false;
  const ranked = (story.moments[at]?.board.standings ?? []).toSorted((a, b) => b.territory_percent - a.territory_percent);
  const own = story.standing(story.own, at);
  const rivals = ranked.filter((standing) => standing !== own).filter(({ id }, i) => i < shownRivals || story.indexOf(id) in story.seats);
  return [
    at < moment && h("caption", {}, `As of decision ${at}: the record has no later standings.`),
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
    holds.forced > 0 && h("div.meter", {}, meter("by-harness", holds.forced / holds.total), meter("by-model", chosen / holds.total)));
}

/** One button for each kind of flag, which goes to its next place. @param {Story} story @param {Cursor} cursor */
function findings(story, cursor) {
  const length = (/** @type {Flag[]} */ flags) => new Set(flags.flatMap(({ from, to }) => Array.from({ length: to - from + 1 }, (_, i) => from + i))).size;
  const kinds = [...Map.groupBy(story.timeline.flags, ({ party, title, inherited }) => `${party} ${title} ${inherited}`).values()]
    .map((flags) => ({ flags, first: /** @type {Flag} */ (flags[0]) }))
    .sort((a, b) => Number(!!a.first.inherited) - Number(!!b.first.inherited) || length(b.flags) - length(a.flags));
  const buttons = kinds.map(({ first, flags }) =>
    h(`button.finding.by-${first.party}`, { title: "Go to the next", onclick: () => cursor.jump(flags.map((flag) => flag.from)) },
      glyph(first.party), h("span", {}, first.title, h("small", {}, blamed(first, story.run))), h("b", { title: "Decisions" }, length(flags))));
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

/** Every claim, command's note and scratchpad in order, to read or search as one text. @param {Story} story @param {Cursor} cursor @param {string} search */
function notes(story, cursor, search) {
  const found = story.decisions.flatMap(({ claim, shots, notes: pad = "", inherited }, at) => {
    const words = shots?.map(({ reply }) => commandOf(reply).note).filter(Boolean) ?? [];
    const said = (words.includes(claim) ? words : [...words, claim]).join("\n").trim();
    return (said || pad) && `${said}\n${pad}`.toLowerCase().includes(search.toLowerCase()) ? [{ said, pad, at, inherited }] : [];
  });
  const buttons = found.map(({ said, pad, at, inherited }) => h("button.said", { onclick: () => cursor.go(at) }, h("b", {}, at),
    h("span.pad", {}, inherited && h("small", {}, inherited.agent ?? "Inherited"), said, pad && h("small", {}, pad))));
  return {
    nodes: [(!!search || !found.length) && note(`${found.length} of ${count(story.decisions.length, "decision")}`), ...buttons],
    covers: (/** @type {number} */ i) => found[i]?.at === cursor.at,
  };
}

/** Not scrollIntoView, which would move a narrow page too. @param {HTMLElement} list */
function revealNote(list) {
  const current = [.../** @type {NodeListOf<HTMLElement>} */ (list.querySelectorAll(".said.current"))];
  const [first, last] = [current[0], current.at(-1)];
  if (first && last) list.scrollTop = Math.min(first.offsetTop, Math.max(list.scrollTop, last.offsetTop + last.offsetHeight - list.clientHeight));
}

/** @param {Story} story @param {Cursor} cursor @param {Choice} choice of list @param {AbortSignal} signal */
export function sidebar(story, cursor, choice, signal) {
  const table = h("table.standings");
  const list = h("div.entries");
  const search = /** @type {HTMLInputElement} */ (h("input", { type: "search", placeholder: "Search", "aria-label": "Search the list below", oninput: () => update() }));
  const talks = story.messages.length > 0 || !!fields(story.run.spec.settings)["talk"];
  const lists = { talk, flags: findings, review: mistakeList, notes };
  const bar = choice.tabs({ ...(talks && { talk: "Talk" }), flags: "Flags", ...(story.run.spec.mode !== "visual" && { review: "Review" }), notes: "Notes" }, () => {
    update();
    revealNote(list);
  });
  let view = findings(story, cursor);
  let at = -1;
  const point = (/** @type {Element} */ parent) => parent.querySelectorAll(":scope > button").forEach((button, i) => button.classList.toggle("current", view.covers(i)));
  const update = () => {
    view = lists[/** @type {keyof typeof lists} */ (choice.key)](story, cursor, search.value);
    search.hidden = !["talk", "notes"].includes(choice.key);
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
  return { update, element: h("aside.sidebar", {}, table, bar, search, list) };
}
