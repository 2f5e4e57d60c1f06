// A track that draws figures over time.

/** @import { Axis, Track } from "./scrubber.js" */
/** @import { Story } from "./story.js" */
/** @import { Standing } from "./types.js" */
import { h, s } from "./dom.js";

/**
 * @typedef {object} Series
 * @property {string} style
 * @property {(number | undefined)[]} values one for each moment
 * @property {boolean} [filled] it is also read out
 * @property {boolean} [sampled] its line goes on across the moments that have no value
 * @property {Story} [story] whose moments they are, if they need not be the cursor's
 */

/** @param {Story} story @param {number} player @param {keyof Omit<Standing, "id">} field @param {string} style @returns {Series} */
export const standingSeries = (story, player, field, style) =>
  ({ style, story, values: story.moments.map((_, at) => story.standing(player, at)?.[field]) });

/** The next round number, for the top of a chart. @param {number} value */
function ceiling(value) {
  const unit = 10 ** Math.floor(Math.log10(value || 1));
  return unit * ([1, 1.5, 2, 3, 4, 5, 6, 8].find((n) => n * unit >= value) ?? 10);
}

/** A series' points, in columns. A line breaks where its player was not among those recorded. @param {Series} series */
const points = ({ values, story, sampled }) => values.flatMap((value, at) =>
  (value === undefined ? [] : [{ value, column: story?.column(at) ?? at, joined: !!sampled || values[at - 1] !== undefined }]));

/** The point that a series shows at the cursor. @param {Series} series @param {number} column */
function pointAt({ values, story }, column) {
  const at = story?.lastRanked(story.moment(column)) ?? column;
  const value = values[at];
  return value === undefined ? undefined : { value, column: story?.column(at) ?? at };
}

/**
 * @param {string} label
 * @param {number} height
 * @param {Series[]} all the first is drawn on top
 * @param {(value: number) => string} print
 * @param {[number, number]} [range] if it is not from zero to a round number
 * @returns {Track & {y: (value: number) => number}}
 */
export function chart(label, height, all, print, range) {
  const [floor, top] = range ?? [0, ceiling(Math.max(0, ...all.map(({ values }) => Math.max(...values.map((value) => value ?? 0)))))];
  const y = (/** @type {number} */ value) => height - 1 - ((value - floor) / (top - floor)) * (height - 8);
  const curve = (/** @type {Series} */ series, /** @type {Axis} */ { x }) => {
    const known = points(series);
    const d = known.map(({ value, column, joined }, i) => `${i && joined ? "L" : "M"}${x(column).toFixed(1)} ${y(value).toFixed(1)}`).join("");
    const [first = 0, last = 0] = [known[0]?.column, known.at(-1)?.column];
    return s(`g.${series.style}`, {}, series.filled && d && s("path.area", { d: `${d}L${x(last)} ${height}H${x(first)}Z` }), s("path.line", { d }),
      series.sampled && series.filled && known.map(({ value, column }) => s("circle.sample", { cx: x(column), cy: y(value), r: 1.8 })));
  };
  const shown = (/** @type {number} */ column) => all.flatMap((series) => {
    const point = pointAt(series, column);
    return point ? [{ ...series, ...point }] : [];
  });
  return {
    label, height, y,
    draw: (axis) => [
      [top, (top + floor) / 2, floor].map((value) => s("path.rule", { d: `M0 ${Math.round(y(value)) + 0.5}H${axis.width}` })),
      all.toReversed().map((series) => curve(series, axis)),
      [top, floor].map((value) => value > 0 && s("text.scale", { x: 2, y: Math.min(y(value) + 4, height - 3) }, print(value).replace(/\.0\b/, ""))),
    ],
    read: (at) => shown(at).map(({ style, value, filled }) => filled && h(`span.reading.${style}`, {}, print(value))),
    mark: (at, { x }) => shown(at).toReversed().map(({ style, value, column }) => s(`circle.dot.${style}`, { cx: x(column), cy: y(value), r: 3 })),
  };
}
