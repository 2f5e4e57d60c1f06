// Two runs side by side on one cursor, opened where they part.

/** @import { Comparison, Route } from "./types.js" */
import { link, remember } from "./address.js";
import { Camera } from "./camera.js";
import { chart, standingSeries } from "./chart.js";
import { Cursor } from "./cursor.js";
import { decisionSummary } from "./decision.js";
import { fill, h, refill } from "./dom.js";
import { clock, compact, count, percent, shortID } from "./format.js";
import { identity } from "./heading.js";
import { MapView } from "./map.js";
import { Scrubber } from "./scrubber.js";
import { follow, get, getTimeline } from "./source.js";
import { Story } from "./story.js";
import { actionTrack, bars } from "./tracks.js";
import { icon, pill } from "./widgets.js";

/** @param {number} side */
const letter = (side) => h(`span.letter.side${side}`, {}, side ? "B" : "A");

/** @param {Story} story @param {number} side @param {Cursor} cursor @param {Camera} camera @param {AbortSignal} signal */
function column(story, side, cursor, camera, signal) {
  const map = new MapView(story, camera, signal);
  const [head, summary] = [h("header.heading"), h("div.summary")];
  cursor.watch(() => {
    const at = Math.max(story.moment(cursor.at), 0);
    map.show(at);
    refill(summary, decisionSummary(story, at));
    refill(head, letter(side), identity(story.timeline, h("a", { href: link(["run", story.run.id, at]), title: "Open this run at this decision" }, story.timeline.agent)));
  });
  return h("div.side", {}, head, map.element, summary);
}

/** Two runs on one axis of game time, with a column for each decision of the one that decides more often. */
class Pair {
  /** @param {Comparison} comparison */
  constructor(comparison) {
    this.comparison = comparison;
    this.stories = comparison.runs.map((timeline) => new Story(timeline));
    this.interval = Math.min(...this.stories.map(({ interval }) => interval));
    for (const story of this.stories) story.stretch = story.interval / this.interval;
  }

  get ticks() {
    return this.stories.flatMap(({ moments }) => [moments[0]?.tick, moments.at(-1)?.tick]).filter((tick) => tick !== undefined);
  }

  get last() {
    return Math.max(0, ...this.stories.map((story) => Math.ceil(story.column(story.moments.length - 1))));
  }

  /** The columns at which they act differently. */
  get differ() {
    const start = this.tickAt(0);
    return this.comparison.differ.map((tick) => Math.ceil((tick - start) / this.interval));
  }

  /** @param {number} column */
  tickAt(column) {
    const end = Math.max(0, ...this.ticks);
    return column >= this.last ? end : Math.min(end, Math.min(...this.ticks) + column * this.interval);
  }

  tracks() {
    const { stories } = this;
    const lines = (/** @type {"territory_percent" | "troops"} */ field) =>
      stories.map((story, side) => ({ ...standingSeries(story, story.own, field, `side${side}`), filled: true }));
    return [
      chart("Territory", innerHeight > 700 ? 66 : 52, lines("territory_percent"), percent),
      chart("Troops", innerHeight > 700 ? 58 : 52, lines("troops"), compact),
      ...stories.map((story, side) => actionTrack(story, [letter(side), "Actions"])),
      { label: "Differ", height: 18, draw: bars("differ", this.differ.map((at) => ({ from: at, to: at, title: clock(this.tickAt(at)) }))) },
    ];
  }
}

/** @param {Pair} pair @param {Cursor} cursor */
function divergence(pair, cursor) {
  const { comparison: { shared, unlike }, differ, stories } = pair;
  const [first] = differ;
  const warning = unlike.length > 0 && pill("warn", `Not like for like: different ${unlike.join(", ")}`);
  if (first === undefined) return [h("b", {}, `They act alike in all ${count(shared, "shared decision")}.`), warning];
  const inStep = stories.every(({ stretch }) => stretch === 1);
  const [a, b] = stories.map(({ decisions }) => decisions[first]?.actions.map((action) => action.label));
  const swapped = String(a) !== String(b) && String(a) === String(b?.toReversed());
  const remarks = inStep
    ? [!!first && `They agree on the ${count(first, "decision")} before.`, swapped && "Only the order of the actions differs there.", `${differ.length} of ${shared} decisions differ.`]
    : [`A decides every ${(stories[0]?.interval ?? 0) / 10} s, and B every ${(stories[1]?.interval ?? 0) / 10} s.`];
  return [
    h("button", { onclick: () => cursor.go(first) }, icon("flag"), `They part at ${inStep ? `decision ${first}` : clock(pair.tickAt(first))}`),
    h("span.muted", {}, remarks.filter(Boolean).join(" ")), warning,
  ];
}

/** @param {Route} route */
export async function comparePage({ path, signal }) {
  if (path.length < 3) {
    location.replace(link([], { with: path[1] ? (await getTimeline(path[1], signal)).run.id : "" }));
    return h("div");
  }
  const load = (/** @type {string[]} */ runs) => get(`compare/${runs.map(encodeURIComponent).join("/")}`, signal);
  const pair = new Pair(await load(path.slice(1, 3)));
  if (pair.stories.some(({ run }) => run.spec.task !== "openfront")) throw new Error("Only matches can be compared.");
  const ids = pair.stories.map(({ run }) => run.id);
  document.title = `${ids.map(shortID).join(" and ")} · ofb`;
  const cursor = new Cursor(pair.last, Number(path[3] ?? pair.differ[0] ?? 0));
  const camera = new Camera();
  const [position, parting] = [h("div.position"), h("div.divergence", {}, divergence(pair, cursor))];
  const scrubber = new Scrubber(cursor, () => pair.tracks(), (at) => pair.tickAt(at), signal);
  cursor.watch(() => {
    fill(position, h("b", {}, clock(pair.tickAt(cursor.at))), h("span.muted", {}, `/ ${clock(pair.tickAt(cursor.last))}`));
    remember(link(["compare", ...ids, cursor.at]));
  });
  const page = h("section.pair-page", {}, parting, pair.stories.map((story, side) => column(story, side, cursor, camera, signal)),
    h("div.dock", {}, cursor.controls(position, { noun: "difference", stops: () => pair.differ }, signal), scrubber.element));
  cursor.announce();

  const refresh = async () => {
    /** @type {Comparison} */
    const { runs } = (pair.comparison = await load(ids));
    if (!runs.map((timeline, side) => pair.stories[side]?.load(timeline)).includes(true)) return;
    cursor.last = pair.last;
    cursor.at = cursor.clamp(cursor.at);
    refill(parting, divergence(pair, cursor));
    scrubber.draw();
    cursor.announce();
  };
  follow(refresh, signal, () => pair.stories.some(({ run }) => run.status === "running"));
  return page;
}
