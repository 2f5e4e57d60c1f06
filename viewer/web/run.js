// One run's page, kept up to date.

/** @import { Route } from "./types.js" */
import { conversation } from "./conversation.js";
import { h, refill } from "./dom.js";
import { shortID } from "./format.js";
import { heading } from "./heading.js";
import { matchView } from "./match.js";
import { follow, getTimeline } from "./source.js";
import { Story } from "./story.js";

/** @param {Route} route */
export async function runPage(route) {
  const { path, signal } = route;
  const story = new Story(await getTimeline(path[1] ?? "last", signal));
  document.title = `${story.timeline.agent} · ${shortID(story.run.id)} · ofb`;
  const head = h("header.heading", {}, heading(story.timeline));
  const view = story.run.spec.task === "openfront" ? matchView(story, route) : await conversation(story, route);

  const refresh = async () => {
    if (!story.load(await getTimeline(story.run.id, signal, story.mapped))) return;
    refill(head, heading(story.timeline));
    await view.update();
  };
  follow(refresh, signal, () => story.run.status === "running");
  return h("section.run", {}, head, view.element);
}
