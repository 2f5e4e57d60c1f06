// The body of a match's page: every part, on one cursor.

/** @import { Story } from "./story.js" */
/** @import { Route } from "./types.js" */
import { link, remember } from "./address.js";
import { Camera } from "./camera.js";
import { Choice } from "./choice.js";
import { Cursor } from "./cursor.js";
import { h, refill } from "./dom.js";
import { clock } from "./format.js";
import { Inspector } from "./inspector.js";
import { MapView } from "./map.js";
import { ScreenView } from "./screen.js";
import { Scrubber } from "./scrubber.js";
import { seatSwitch } from "./seats.js";
import { sidebar } from "./sidebar.js";
import { matchTracks } from "./tracks.js";

/** The map, and in a visual run the screenshots too. @param {Story} story @param {Cursor} cursor @param {Choice} choice between them @param {AbortSignal} signal */
function display(story, cursor, choice, signal) {
  const map = new MapView(story, new Camera(), signal);
  if (story.run.spec.mode !== "visual") {
    cursor.watch(() => map.show(cursor.at));
    return h("div.display", {}, map.element);
  }
  const screen = new ScreenView(story, signal);
  const draw = () => {
    const view = choice.key === "screen" && story.decisions[cursor.at]?.shots ? screen : map;
    map.element.hidden = view !== map;
    screen.element.hidden = view !== screen;
    view.show(cursor.at);
  };
  cursor.watch(draw);
  return h("div.display", {}, choice.tabs({ screen: "What the model saw", map: "Map" }, draw), screen.element, map.element);
}

/** @param {Story} story @param {Route} route */
export function matchView(story, { path, query, signal }) {
  let { latest } = story;
  const cursor = new Cursor(story.moments.length - 1, Number(path[2] ?? latest));
  const choice = (/** @type {string} */ name) => new Choice(query, name, () => note());
  const inspector = new Inspector(story, choice("tab"), signal);
  const scrubber = new Scrubber(cursor, () => matchTracks(story), (at) => story.moments[at]?.tick, signal);
  const side = sidebar(story, cursor, choice("list"), signal);
  const position = h("div.position");
  const stops = () => [...story.timeline.flags.map(({ from }) => from), ...story.mistakes.map(({ at }) => at)].sort((a, b) => a - b);
  const controls = cursor.controls(position, { noun: "flag", stops }, signal);
  const element = h("div.match", {}, side.element, display(story, cursor, choice("show"), signal), h("div.dock", {}, controls, scrubber.element), inspector.element);

  const live = () => story.run.status === "running";
  // An address without a decision goes on following after a reload.
  const address = (/** @type {string} */ run) => link(["run", run, ...(live() && cursor.at === latest ? [] : [cursor.at])], query);
  const seats = seatSwitch(story, address, signal);
  if (story.seats.length) element.querySelector(".display")?.prepend(seats.element);
  const note = () => {
    seats.draw();
    remember(address(story.run.id));
  };
  cursor.watch(() => {
    refill(position, h("b", {}, clock(story.moments[cursor.at]?.tick ?? 0)), h("span.muted", {}, `/ ${clock(story.moments.at(-1)?.tick ?? 0)}`),
      live() && cursor.at < latest && h("button.catch-up", { onclick: () => cursor.go(latest) }, "Back to live"));
    inspector.show(cursor.at);
    note();
  });
  cursor.announce();

  const update = () => {
    const following = cursor.at >= latest;
    latest = story.latest;
    cursor.last = Math.max(story.moments.length - 1, 0);
    // A resumed run has lost the moment of its end.
    cursor.at = cursor.clamp(following ? Math.max(cursor.at, latest) : cursor.at);
    scrubber.draw();
    side.update();
    cursor.announce();
  };
  return { element, update };
}
