// The body of a page for a task that is done by calling tools.

/** @import { Story } from "./story.js" */
/** @import { Message, Route, Step } from "./types.js" */
import { link, place } from "./address.js";
import { attemptList } from "./attempts.js";
import { actionCard, claimCard, flagCard, repairNote } from "./decision.js";
import { fill, h } from "./dom.js";
import { count, words } from "./format.js";
import { checkList, settings } from "./inspector.js";
import { getStep } from "./source.js";
import { tree } from "./tree.js";
import { fold, note, pill, resultPill, verbatim } from "./widgets.js";

/** A tool's answer longer than this is folded away. */
const shortAnswer = 240;

/** @param {Message} answer @param {string} key */
function toolAnswer({ text, refused }, key) {
  if (refused) return h("p.refusal", {}, text);
  return text.length <= shortAnswer ? h("p.answer", {}, text) : fold(key, h("span.clip", {}, text.slice(0, shortAnswer)), () => verbatim(text));
}

/** Each call with its answer, which follows the reply in the order of the calls. @param {Message[]} transcript @param {number} index */
function exchanges(transcript, index) {
  return transcript.flatMap(({ role, text, calls = [] }, at) => {
    if (role === "tool") return [];
    const speech = text && h("li.speech", {}, h("h3", {}, role === "user" ? "Request" : "Agent", role !== "user" && h("em", {}, "unverified")), h("p", {}, text));
    return [speech, ...calls.map((call, i) => {
      const answer = transcript[at + 1 + i];
      return h(answer?.refused ? "li.call.refused" : "li.call", {},
        h("div.title", {}, h("code", {}, h("b", {}, call.name), " ", call.arguments === "{}" ? "" : call.arguments), answer?.refused && pill("bad", `Refused: ${words(answer.refused)}`)),
        answer?.role === "tool" && toolAnswer(answer, `answer ${index} ${at} ${i}`));
    })];
  });
}

/** @param {Story} story @param {Step} step */
function tryCard(story, step) {
  const { index, plan, outcome } = step;
  const actions = story.decisions[index]?.actions ?? [];
  const told = new Set(plan?.transcript?.map((message) => message.text));
  return h("article.card.try", { "data-at": index },
    h("div.title", {}, h("h2", {}, h("a", { href: link(["run", story.run.id, index]) }, `Try ${index + 1}`)), outcome?.next === "retry" && pill("warn", "Sent back for another try")),
    plan ? h("ol.transcript", {}, exchanges(plan.transcript ?? [], index)) : note(story.run.status === "running" ? "The agent is at work…" : "The run ended during this try."),
    repairNote(story.decisions[index]),
    story.flagsAt(index).filter((flag) => flag.party !== "game" && !told.has(flag.detail)).map((flag) => flagCard(flag, story.run)),
    outcome && h("section", {}, h("h3", {}, "The site shows"),
      actions.length ? h("ol.actions", {}, actions.map((action, slot) => actionCard(action, slot, false))) : note("Nothing was changed."),
      !actions.some(({ verdicts }) => verdicts.at(-1)?.evidence === outcome.reason) && h("p", {}, outcome.reason), checkList(outcome)),
    fold(`attempts ${index}`, ["Exact requests and replies", h("span.muted", {}, count(step.attempts?.length ?? 0, "call"))], () => attemptList(step, story.run)));
}

/** The claim beside the verdict. @param {Story} story */
function verdictCard({ run, decisions }) {
  const detail = run.result?.detail;
  return h("div.card.verdictCard", {},
    claimCard(decisions.findLast((decision) => decision.claim)?.claim ?? "(nothing)"),
    h("section.verdict", {}, h("h3", {}, "The verifier says"), resultPill(run), h("p", {}, run.result?.summary ?? run.reason),
      !!detail && fold("detail", "Details", () => tree(detail, "detail"))));
}

/** @param {Story} story @param {Route} route */
export async function conversation(story, { path, signal }) {
  const element = h("div.page.conversation");
  const update = async () => {
    const steps = await Promise.all(story.decisions.map((_, index) => getStep(story.run.id, index, signal)));
    fill(element, story.run.setup.notice && note(story.run.setup.notice), story.run.status !== "running" && verdictCard(story),
      steps.map((step) => tryCard(story, step)), h("div.card", {}, fold("settings", "Settings", () => settings(story.run))));
  };
  await update();
  if (path[2] && !place().scroll) requestAnimationFrame(() => element.querySelector(`[data-at="${Number(path[2])}"]`)?.scrollIntoView());
  return { element, update };
}
