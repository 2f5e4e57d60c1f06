// What the seats of a shared match said, beside what they did.

/** @import { Track } from "./scrubber.js" */
/** @import { Story } from "./story.js" */
/** @import { Played, Said } from "./types.js" */
import { h, s } from "./dom.js";
import { briefly } from "./format.js";
import { stateOf } from "./story.js";

/** Before a fork's own decisions, a seat may have had another agent. @param {Story} story @param {number | undefined} player @param {number} at */
function who(story, player, at) {
  if (player === undefined) return "everyone";
  return story.decisions[at]?.inherited ? story.players[player]?.name : story.name(player);
}

/** @param {string} when @param {Played[] | undefined} actions */
function deeds(when, actions) {
  const done = (actions ?? []).filter(({ means }) => means !== "hold")
    .map((action) => briefly(action.label) + (stateOf(action) === "failed" ? " (failed)" : ""));
  return !!actions?.length && h("small", {}, h("i", {}, when), done[1] && done[0] === done[1] ? `${done[0]}, twice` : done.join("; ") || "Held");
}

/** @param {Story} story @param {Said} message */
export function speech(story, { at, from, to, text, with: along, then }) {
  return h(`span.spoken.${story.colour(from)}`, {},
    h("small", {}, h("i.swatch"), h("strong", {}, who(story, from, at)), " to ", who(story, to, at), story.decisions[at]?.inherited && ", in the parent"),
    h("q", {}, text), deeds("Did", along), deeds("Next", then));
}

/** The messages that reached the seat with a decision's observation, and its own. @param {Story} story @param {number} at */
export function talkAt(story, at) {
  const section = (/** @type {string} */ title, /** @type {Said[]} */ messages) =>
    messages.length > 0 && h("section.talk", {}, h("h3", {}, title), messages.map((message) => speech(story, message)));
  return [
    section("It sent", story.messages.filter((m) => m.at === at && m.from === story.own)),
    section("It had just heard", story.messages.filter((m) => m.at === at - 1 && m.from !== story.own && (m.to ?? story.own) === story.own)),
  ];
}

/** A line for each seat. A message to one rival is hollow. @param {Story} story @returns {Track} */
export function talkTrack(story) {
  const pitch = 8;
  const height = 6 + pitch * story.seats.length;
  return {
    label: "Talk", height,
    draw: ({ x, step, width }) => [
      s("rect.lane", { y: 1, width, height: height - 2, rx: 3 }),
      story.messages.map(({ at, from, to, text }) =>
        s(`circle.utterance.${story.colour(from)}.${to === undefined ? "" : "private"}`, { cx: x(at), cy: 7 + pitch * from, r: Math.max(1.5, Math.min(3, step / 2 - 0.5)) },
          s("title", {}, `${who(story, from, at)} to ${who(story, to, at)}: ${text}`))),
    ],
  };
}
