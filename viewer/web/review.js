// What `ofb review` found: the evaluation graph, the mistakes, and the better pick at each.

/** @import { Cursor } from "./cursor.js" */
/** @import { Axis, Track } from "./scrubber.js" */
/** @import { Story } from "./story.js" */
/** @import { Judged } from "./types.js" */
import { chart } from "./chart.js";
import { commandFor } from "./command.js";
import { h, s } from "./dom.js";
import { briefly, count, score } from "./format.js";
import { figures, note } from "./widgets.js";

/** Holds are left out, unless they are all that it is. @param {Judged} judged */
function better({ best, better: labels }) {
  const acts = labels.filter((_, slot) => !best?.[slot]?.startsWith("hold:")).map(briefly);
  return acts[1] && acts[0] === acts[1] ? `${acts[0]}, twice` : acts.join("; ") || "Hold";
}

/** The score after each pick. A mistake has a stem up to the score of the better one. @param {Story} story @param {number} height @returns {Track} */
export function reviewTrack(story, height) {
  const values = (/** @type {(judged: Judged) => number} */ of) => story.moments.map((_, at) => {
    const judged = story.judged(at);
    return judged && of(judged);
  });
  // A loss of a few points would not show on a scale from zero.
  const scores = story.timeline.review?.decisions.flatMap(({ value, loss }) => [value, value + loss]) ?? [];
  const [floor, top] = [5 * Math.floor(Math.min(...scores) / 5), 5 * Math.floor(Math.max(...scores) / 5) + 5];
  const track = chart("Review", height, [
    { style: story.colour(story.own), values: values(({ value }) => value), filled: true, sampled: true },
    { style: `${story.colour(story.own)}.cap`, values: values(({ value, loss }) => value + loss), sampled: true },
  ], score, [floor, top]);
  const marks = (/** @type {Axis} */ { x, width }) => {
    const taken = [[-Infinity, 24]];
    return story.mistakes.map((judged) => {
      const { at, value, loss } = judged;
      const y = track.y(value + loss);
      // The costliest are labelled first, on whichever side has room, and with their loss alone if none has.
      const label = [`−${score(loss)} ${better(judged).replace(/ with [\d,]+ troops/g, "")}`, `−${score(loss)}`]
        .flatMap((text) => [1, -1].map((side) => ({ text, side, span: [x(at), x(at) + side * (5.4 * text.length + 8)].sort((a, b) => a - b) })))
        .find(({ span: [from = 0, to = 0] }) => to <= width && taken.every(([a = 0, b = 0]) => from > b || to < a));
      if (label) taken.push(label.span);
      return s("g.mistake", {}, s("title", {}, `Decision ${at} lost ${score(loss)}. Better: ${better(judged)}`),
        s("path", { d: `M${x(at)} ${track.y(value)}V${y}` }), s("circle", { cx: x(at), cy: y, r: 3.5 }),
        label && s("text", { x: x(at) + 7 * label.side, y: Math.max(y - 3, 9), "text-anchor": label.side < 0 ? "end" : "start" }, label.text));
    });
  };
  return { ...track, draw: (axis) => [s("g.review", {}, track.draw(axis)), marks(axis)] };
}

/** @param {Story} story @param {number} at */
export function reviewCard(story, at) {
  const judged = story.judged(at);
  if (!judged) return undefined;
  const { mistake, loss, value, checked, spread, flags, tried } = judged;
  if (loss < 0.05) return h("section.judged", {}, h("h3", {}, "Review"), note(`This pick led to a score of ${score(value)}. ${count(tried, "other")} tried; none did better.`));
  const evidence = checked ? `Continuations vary by ${score(spread)}.` : "That is from one continuation, and may be luck.";
  return h(mistake ? "section.judged.mistake" : "section.judged", {},
    h("h3", {}, "Review", mistake && h("em", {}, "mistake")),
    h("p", {}, h("b", {}, mistake ? "Better: " : "Best tried: "), better(judged)),
    note(`It scored ${score(loss)} more than this pick's ${score(value)}. ${evidence}`),
    commandFor(story.run, "fork", ...flags));
}

/** The sidebar's list of mistakes, the costliest first. @param {Story} story @param {Cursor} cursor */
export function mistakeList(story, cursor) {
  const { timeline: { review }, mistakes, decisions, run } = story;
  const nodes = review ? [
    figures([["Mean loss", review.mean_loss.toFixed(2)], ["Reviewed", `${review.decisions.length} of ${decisions.length}`]]),
    !mistakes.length && note("No reviewed pick is a mistake."),
    ...mistakes.map((judged) => h("button.said.mistake", { onclick: () => cursor.go(judged.at) },
      h("b", {}, judged.at), h("span", {}, h("small", {}, "Better"), better(judged)), h("strong", { title: "Score lost" }, `−${score(judged.loss)}`))),
    note(`Scores are those ${count(review.horizon, "decision")} later, or at the end, with expert (version ${review.expert}) playing on.`),
  ] : [note("This match has no review. One says what each decision cost, and needs no model."), commandFor(run, "review")];
  return { nodes, covers: (/** @type {number} */ i) => mistakes[i]?.at === cursor.at };
}
