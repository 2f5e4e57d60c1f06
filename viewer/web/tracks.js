// The tracks of a timeline: charts, actions and flags.

/** @import { Axis, Track } from "./scrubber.js" */
/** @import { Story } from "./story.js" */
import { chart, standingSeries } from "./chart.js";
import { h, s } from "./dom.js";
import { compact, parties, partyName, percent } from "./format.js";
import { reviewTrack } from "./review.js";
import { stateOf } from "./story.js";
import { talkTrack } from "./talk.js";
import { glyph } from "./widgets.js";

/** A shape for each kind of action, 2r wide. @param {number} x @param {number} y @param {number} r @returns {Record<string, string>} */
function tokens(x, y, r) {
  return {
    land: `M${x - r} ${y - 4}h${2 * r}v8h${-2 * r}z`,
    sea: `M${x - r} ${y - 4}h${2 * r}l${-r} 8z`,
    gold: `M${x} ${y - 4}l${r} 4l${-r} 4l${-r}-4z`,
    order: `M${x - r * 0.7} ${y}a1 1 0 1 0 ${r * 1.4} 0a1 1 0 1 0 ${-r * 1.4} 0`,
    hold: `M${x - r / 2} ${y}h${r}`,
    failed: `M${x - r} ${y - 3}l${2 * r} 6m0-6l${-2 * r} 6`,
  };
}

/** What the shapes on the action track mean. */
export function tokenKey() {
  const meanings = /** @type {const} */ ([
    ["land", "Expansion or attack, in its target's colour"], ["sea", "Boat"], ["gold", "Building, upgrade or nuke"],
    ["order", "Diplomacy or another order"], ["hold", "Hold"], ["failed", "Failed action"],
  ]);
  return meanings.map(([kind, meaning]) => [h("dt", {}, s("svg", { width: 12, height: 12 }, s(`path.token.${kind}`, { d: tokens(6, 6, 4)[kind] }))), h("dd", {}, meaning)]);
}

/** @param {Story} story @param {import("./dom.js").Child} label @returns {Track} */
export function actionTrack(story, label) {
  const draw = (/** @type {Axis} */ { x, step }) => story.decisions.map(({ actions }, at) => actions.slice(0, 2).map((action, slot) => {
    const kind = stateOf(action) === "failed" ? "failed" : action.means;
    const d = tokens(x(story.column(at)), 9 + 10 * slot, Math.max(1, Math.min(4, step / 2 - 0.5)))[kind];
    return s(`path.token.${kind}.${action.player === undefined ? "" : story.colour(action.player)}`, { d }, s("title", {}, action.label));
  }));
  return { label, height: 28, draw };
}

/** @param {string} style @param {{from: number, to: number, title: string, inherited?: boolean}[]} spans @returns {Track["draw"]} */
export const bars = (style, spans) => ({ x, step, width }) => [
  s("rect.lane", { y: 3, width, height: 12, rx: 3 }),
  spans.map(({ from, to, title, inherited }) =>
    s(`rect.bar.${style}.${inherited ? "inherited" : ""}`, { x: x(from) - step / 2 + 0.5, y: 3, width: Math.max(2.5, (to - from + 1) * step - 1), height: 12, rx: 2 }, s("title", {}, title))),
];

/** The stretch of a fork that its parent played. @param {Story} story @returns {Track} */
function inheritedTrack({ decisions }) {
  const spans = [...Map.groupBy(decisions.entries(), ([, { inherited }]) => inherited?.run)].flatMap(([run, made]) =>
    (run ? [{ from: made[0]?.[0] ?? 0, to: made.at(-1)?.[0] ?? 0, title: `Played in ${run}`, inherited: true }] : []));
  return { label: "Inherited", height: 18, draw: bars("parent", spans) };
}

/** @param {Story} story @returns {Track[]} */
export function matchTracks(story) {
  const { timeline, own } = story;
  const lines = (/** @type {"territory_percent" | "troops"} */ field) =>
    [...new Set([own, ...story.cast])].map((player) => ({ ...standingSeries(story, player, field, story.colour(player)), filled: player === own }));
  const [tall, low] = innerHeight > 820 ? [76, 62] : innerHeight > 700 ? [52, 46] : [42, 36];
  const lanes = parties.map((party) => ({ party, flags: timeline.flags.filter((flag) => flag.party === party) }));
  return [
    timeline.review && reviewTrack(story, tall),
    chart("Territory", tall, lines("territory_percent"), percent),
    chart("Troops", low, [...lines("troops"), standingSeries(story, own, "max_troops", `${story.colour(own)}.cap`)], compact),
    actionTrack(story, "Actions"),
    story.messages.length > 0 && talkTrack(story),
    story.decisions[0]?.inherited && inheritedTrack(story),
    ...lanes.map(({ party, flags }) => flags.length > 0 && { label: [glyph(party), partyName(party, story.run)], height: 18, draw: bars(`by-${party}`, flags) }),
  ].filter((track) => !!track);
}
