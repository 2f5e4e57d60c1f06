// The tracks of a timeline: charts, actions and flags.

/** @import { Axis, Track } from "./scrubber.js" */
/** @import { Story } from "./story.js" */
/** @import { Standing } from "./types.js" */
import { h, s } from "./dom.js";
import { compact, parties, partyName, percent } from "./format.js";
import { stateOf } from "./story.js";
import { talkTrack } from "./talk.js";
import { glyph } from "./widgets.js";

/** @typedef {{style: string, values: (number | undefined)[], filled?: boolean}} Series */

/** @param {Story} story @param {number} player @param {keyof Omit<Standing, "id">} field */
export const valuesOf = (story, player, field) => story.moments.map((_, at) => story.standing(player, at)?.[field]);

/** The next round number, for the top of a chart. @param {number} value */
function ceiling(value) {
  const unit = 10 ** Math.floor(Math.log10(value || 1));
  return unit * ([1, 1.5, 2, 3, 4, 5, 6, 8].find((n) => n * unit >= value) ?? 10);
}

/**
 * @param {string} label
 * @param {number} height
 * @param {Series[]} all the first is drawn on top
 * @param {(value: number) => string} print
 * @returns {Track}
 */
export function chart(label, height, all, print) {
  const top = ceiling(Math.max(0, ...all.map(({ values }) => Math.max(...values.map((value) => value ?? 0)))));
  const y = (/** @type {number} */ value) => height - 1 - (value / top) * (height - 8);
  const curve = (/** @type {Series} */ { style, values, filled }, /** @type {Axis} */ { x }) => {
    // A line breaks where its player was not among those recorded.
    const d = values.map((value, at) => (value === undefined ? "" : `${values[at - 1] === undefined ? "M" : "L"}${x(at).toFixed(1)} ${y(value).toFixed(1)}`)).join("");
    const end = values.findLastIndex((value) => value !== undefined);
    return s(`g.${style}`, {}, filled && d && s("path.area", { d: `${d}L${x(end)} ${height}H${x(0)}Z` }), s("path.line", { d }));
  };
  return {
    label, height,
    draw: (axis) => [
      [top, top / 2, 0].map((value) => s("path.rule", { d: `M0 ${Math.round(y(value)) + 0.5}H${axis.width}` })),
      all.toReversed().map((series) => curve(series, axis)),
      s("text.scale", { x: 2, y: y(top) + 12 }, print(top).replace(".0%", "%")),
    ],
    read: (at) => all.filter(({ filled }) => filled).map(({ style, values }) => values[at] !== undefined && readout(style, print(values[at]))),
    mark: (at, { x }) => all.toReversed().map(({ style, values }) => values[at] !== undefined && s(`circle.dot.${style}`, { cx: x(at), cy: y(values[at]), r: 3 })),
  };
}

/** @param {string} style @param {string} text */
const readout = (style, text) => h(`span.reading.${style}`, {}, text);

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
    const d = tokens(x(at), 9 + 10 * slot, Math.max(1, Math.min(4, step / 2 - 0.5)))[kind];
    return s(`path.token.${kind}.${action.player === undefined ? "" : story.colour(action.player)}`, { d }, s("title", {}, action.label));
  }));
  return { label, height: 28, draw };
}

/** @param {string} style @param {{from: number, to: number, title: string}[]} spans @returns {Track["draw"]} */
export const bars = (style, spans) => ({ x, step, width }) => [
  s("rect.lane", { y: 3, width, height: 12, rx: 3 }),
  spans.map(({ from, to, title }) =>
    s(`rect.bar.${style}`, { x: x(from) - step / 2 + 0.5, y: 3, width: Math.max(2.5, (to - from + 1) * step - 1), height: 12, rx: 2 }, s("title", {}, title))),
];

/** @param {Story} story @returns {Track[]} */
export function matchTracks(story) {
  const lines = (/** @type {"territory_percent" | "troops"} */ field) =>
    [...new Set([story.own, ...story.cast])].map((player) => ({ style: story.colour(player), values: valuesOf(story, player, field), filled: player === story.own }));
  const roomy = innerHeight > 820;
  const lanes = parties.map((party) => ({ party, flags: story.timeline.flags.filter((flag) => flag.party === party) }));
  return [
    chart("Territory", roomy ? 76 : 52, lines("territory_percent"), percent),
    chart("Troops", roomy ? 62 : 46, [...lines("troops"), { style: `${story.colour(story.own)}.cap`, values: valuesOf(story, story.own, "max_troops") }], compact),
    actionTrack(story, "Actions"),
    ...(story.messages.length ? [talkTrack(story)] : []),
    ...lanes.filter(({ flags }) => flags.length)
      .map(({ party, flags }) => ({ label: [glyph(party), partyName(party, story.run)], height: 18, draw: bars(`by-${party}`, flags) })),
  ];
}
