// Two runs side by side on one cursor, opened where they part.

/** @import { Comparison, Route } from "./types.js" */
import { link, remember } from "./address.js";
import { Camera } from "./camera.js";
import { Cursor } from "./cursor.js";
import { decisionSummary } from "./decision.js";
import { fill, h } from "./dom.js";
import { clock, compact, count, percent, shortID } from "./format.js";
import { identity } from "./heading.js";
import { MapView } from "./map.js";
import { Scrubber } from "./scrubber.js";
import { get } from "./source.js";
import { Story } from "./story.js";
import { actionTrack, bars, chart, valuesOf } from "./tracks.js";
import { icon, pill } from "./widgets.js";

/** @param {number} side */
const letter = (side) => h(`span.letter.side${side}`, {}, side ? "B" : "A");

/** @param {Story} story @param {number} side @param {Cursor} cursor @param {Camera} camera @param {AbortSignal} signal */
function column(story, side, cursor, camera, signal) {
  const map = new MapView(story, camera, signal);
  const summary = h("div.summary");
  const open = h("a", { title: "Open this run at this decision" }, story.timeline.agent);
  cursor.watch(() => {
    // The shorter run waits at its end.
    const at = Math.min(cursor.at, story.moments.length - 1);
    map.show(at);
    fill(summary, decisionSummary(story, at));
    open.setAttribute("href", link(["run", story.run.id, Math.max(at, 0)]));
  });
  return h("div.side", {}, h("header.heading", {}, letter(side), identity(story.timeline, open)), map.element, summary);
}

/** @param {Story[]} stories @param {number[]} differ */
function tracks(stories, differ) {
  const lines = (/** @type {"territory_percent" | "troops"} */ field) =>
    stories.map((story, side) => ({ style: `side${side}`, values: valuesOf(story, story.own, field), filled: true }));
  return [
    chart("Territory", 66, lines("territory_percent"), percent),
    chart("Troops", 58, lines("troops"), compact),
    ...stories.map((story, side) => actionTrack(story, [letter(side), "Actions"])),
    { label: "Differ", height: 18, draw: bars("differ", differ.map((at) => ({ from: at, to: at, title: `Decision ${at}` }))) },
  ];
}

/** @param {Comparison} comparison @param {Cursor} cursor */
function divergence({ runs, differ, unlike }, cursor) {
  const [first] = differ;
  const shared = Math.min(...runs.map(({ decisions }) => decisions.filter((decision) => decision.planned).length));
  const [a, b] = runs.map(({ decisions }) => decisions[first ?? 0]?.actions.map((action) => action.label));
  const swapped = String(a) !== String(b) && String(a) === String(b?.toReversed());
  const remarks = [!!first && `They agree on the ${count(first, "decision")} before.`, swapped && "Only the order of the actions differs there.", `${differ.length} of ${shared} decisions differ.`];
  return h("div.divergence", {},
    first === undefined
      ? h("b", {}, `They act alike in all ${count(shared, "shared decision")}.`)
      : [h("button", { onclick: () => cursor.go(first) }, icon("flag"), `They part at decision ${first}`),
        h("span.muted", {}, remarks.filter(Boolean).join(" "))],
    unlike.length > 0 && pill("warn", `Not like for like: different ${unlike.join(", ")}`));
}

/** @param {Route} route */
export async function comparePage({ path, signal }) {
  /** @type {Comparison} */
  const comparison = await get(`compare/${path.slice(1, 3).map(encodeURIComponent).join("/")}`, signal);
  const { runs, differ } = comparison;
  const ids = runs.map(({ run }) => run.id);
  document.title = `${ids.map(shortID).join(" and ")} · ofb`;
  const stories = runs.map((timeline) => new Story(timeline));
  const { moments } = stories.reduce((a, b) => (b.moments.length > a.moments.length ? b : a));
  const cursor = new Cursor(moments.length - 1, Number(path[3] ?? differ[0] ?? 0));
  const camera = new Camera();
  const position = h("div.position");
  cursor.watch(() => {
    fill(position, h("b", {}, clock(moments[cursor.at]?.tick ?? 0)), h("span.muted", {}, `/ ${clock(moments.at(-1)?.tick ?? 0)}`));
    remember(link(["compare", ...ids, cursor.at]));
  });
  const page = h("section.pair-page", {}, divergence(comparison, cursor),
    stories.map((story, side) => column(story, side, cursor, camera, signal)),
    h("div.dock", {}, cursor.controls(position, { noun: "difference", stops: () => differ }, signal),
      new Scrubber(cursor, () => tracks(stories, differ), (at) => moments[at]?.tick, signal).element));
  cursor.announce();
  return page;
}
