// One run's page, kept up to date while the run is live.

/** @import { Route } from "./types.js" */
import { conversation } from "./conversation.js";
import { h, refill } from "./dom.js";
import { shortID } from "./format.js";
import { heading } from "./heading.js";
import { matchView } from "./match.js";
import { getTimeline, poll } from "./source.js";
import { Story } from "./story.js";

/** @param {Route} route */
export async function runPage(route) {
  const { path, signal } = route;
  const story = new Story(await getTimeline(path[1] ?? "last", signal));
  document.title = `${story.timeline.agent} · ${shortID(story.run.id)} · ofb`;
  const head = h("header.heading", {}, heading(story.timeline));
  const view = story.run.spec.task === "openfront" ? matchView(story, route) : await conversation(story, route);

  let seen = "";
  const refresh = async () => {
    const timeline = await getTimeline(story.run.id, signal, story.decisions.length);
    // A run's row changes with every part that is stored.
    const now = JSON.stringify([timeline.run, timeline.decisions.length, timeline.messages?.length]);
    if (now !== seen) {
      story.load(timeline);
      refill(head, heading(timeline));
      await view.update();
      seen = now;
    }
    return timeline.run.status === "running";
  };
  if (story.run.status === "running") poll(refresh, 700, signal);
  return h("section.run", {}, head, view.element);
}
