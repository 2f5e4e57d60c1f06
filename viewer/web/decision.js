// One decision at a glance: its flags, the agent's claim, and what the verifier found.

/** @import { Story } from "./story.js" */
/** @import { Played, Decision, Flag, Run, Timeline, Usage } from "./types.js" */
import { link } from "./address.js";
import { h } from "./dom.js";
import { clock, cost, count, duration, number, ordinal, partyName, percent, score, shortID, words } from "./format.js";
import { reviewCard } from "./review.js";
import { offline } from "./source.js";
import { stateOf } from "./story.js";
import { talkAt } from "./talk.js";
import { figures, glyph, icon, note, pill, resultPill } from "./widgets.js";

/** @type {Record<string, "good" | "bad" | "warn">} */
const tones = { completed: "good", failed: "bad", destroyed: "warn" };

/** Whose fault a flag is. What a fork inherited is none of its own agent's. @param {Flag} flag @param {Run} run */
export function blamed({ party, inherited }, run) {
  if (!inherited) return partyName(party, run);
  return `Parent's ${party === "model" ? "agent" : party}`;
}

/** @param {Flag} flag @param {Run} run */
export function flagCard(flag, run) {
  const { party, title, detail, from, to } = flag;
  return h(`div.flagged.by-${party}`, {},
    h("div", {}, glyph(party), h("b", {}, title), h("span.party", {}, blamed(flag, run))),
    h("p", { title: detail }, detail, to > from && ` Decisions ${from} to ${to}.`));
}

/** @param {Played} action @param {number} slot @param {boolean} timed whether ticks mean anything */
export function actionCard(action, slot, timed) {
  const state = stateOf(action);
  const idle = action.means === "hold";
  return h(idle ? "li.action.idle" : "li.action", {},
    h("span.slot", {}, slot + 1), h("div", {}, !idle && pill(tones[state] ?? "plain", words(state)), h("span", { title: action.id }, action.label)),
    !idle && h("ul.evidence", {}, action.verdicts.map(({ state: reached, tick, code, evidence }) =>
      h("li", {}, timed && h("time", { title: `Tick ${tick}: ${reached}` }, clock(tick)), h("span", {}, code && ["failed", "destroyed"].includes(reached) && [h("code", {}, code), " "], evidence)))));
}

/** @param {{latency_ms: number, usage: Usage, provider?: string, called?: boolean}} spent @returns {[string, string | false][]} */
export function spending({ latency_ms: latency, usage, provider, called }) {
  const paid = !!called || !!usage.self_reported;
  return [
    ["Provider", provider ?? false],
    ["Latency", (paid || latency >= 1) && duration(latency)],
    ["Tokens", paid && `${number(usage.prompt_tokens)} in · ${number(usage.completion_tokens)} out`],
    [usage.self_reported ? "Cost, self-reported" : "Cost", paid && cost(usage)],
  ];
}

/** @param {Decision | undefined} decision */
export const repairNote = (decision) => decision?.repairs && h("p.muted.repairs", {}, `Played with repairs: ${decision.repairs.map(words).join(", ")}.`);

/** @param {string} claim */
export const claimCard = (claim, who = "The agent") => h("section", {}, h("h3", {}, `${who} says`, h("em", {}, "unverified")), h("blockquote.claim", {}, claim));

/** Who made a decision that a fork inherited. @param {Decision} decision @param {number} at */
function inheritance({ inherited }, at) {
  if (!inherited) return undefined;
  const { run, agent, missing } = inherited;
  return h("p.parentage", {}, icon("fork"), h("span", {}, "Inherited from ", offline || missing ? shortID(run) : h("a", { href: link(["run", run, at]) }, shortID(run)),
    missing ? ", which is not stored here. Its agent, attempts and faults are unknown." : [", where ", h("b", {}, agent), " made it."]));
}

/** In a visual run every command is a call of its own. @param {Decision} decision */
function effort({ attempts, exchanges, shots }) {
  if (!shots) return attempts > 1 && pill("plain", `${attempts} attempts`);
  return pill("plain", count(exchanges, "command"), attempts > exchanges && `, ${count(attempts - exchanges, "extra attempt")}`);
}

/** @param {Decision} decision @param {Run} run @param {boolean} forced whether the fork's own pick was played */
function choice(decision, run, forced) {
  if (!decision.planned) return note(run.status === "running" ? "The agent is choosing…" : "The run ended before the agent had chosen.");
  if (decision.out) return note("This seat is out of the match, and was asked nothing.");
  // Verifying leaves the published harness's own outcomes in place, and some of those are wrong.
  const secondHand = run.origin === "published" || (run.origin && (!run.verified || !!run.unchecked?.length));
  return [
    decision.claim && !decision.fallback && claimCard(decision.claim, decision.inherited && "The parent's agent"),
    h("section", {}, h("h3", {}, secondHand ? "The record says" : "The engine shows", decision.fallback && h("em", {}, "chosen by the harness"), forced && h("em", {}, "chosen with --pick")),
      decision.actions.length ? h("ol.actions", {}, decision.actions.map((action, slot) => actionCard(action, slot, true))) : note("No order reached the game.")),
  ];
}

/** The notes as the agent left them at a decision. @param {Story} story @param {number} at */
function scratchpad({ run, decisions }, at) {
  const written = decisions.findLastIndex(({ notes }, i) => i <= at && notes !== undefined);
  const notes = decisions[written]?.notes;
  return run.spec.memory === "notes" && h("section", {}, h("h3", {}, "Its scratchpad", written >= 0 && written < at && h("em", {}, `as left at decision ${written}`)),
    notes ? h("p.pad", {}, notes) : note("Empty."));
}

/** @param {Story} story @param {number} at */
export function decisionSummary(story, at) {
  const { run } = story;
  const decision = story.decisions[at];
  if (!decision) return outcome(story.timeline);
  return [
    h("div.title", {}, h("h2", {}, `Decision ${at}`), h("span.muted", {}, `${clock(decision.tick)} · tick ${number(decision.tick)}`),
      effort(decision), decision.fallback && pill("warn", "Fallback")),
    inheritance(decision, at),
    story.flagsAt(at).map((flag) => flagCard(flag, run)),
    choice(decision, run, run.fork?.at === at && !!run.fork.pick),
    reviewCard(story, at),
    talkAt(story, at),
    scratchpad(story, at),
    repairNote(decision),
    decision.attempts > 0 && figures(spending(decision)),
  ];
}

/** @param {Timeline} timeline */
function outcome({ run, score: scored, seats, decisions }) {
  const match = run.result?.match;
  if (!match) return note(run.status === "running" ? "The match is starting…" : "No decision was made.");
  const agent = seats?.[run.setup.players?.findIndex(({ name }) => name === match.winner) ?? -1]?.agent;
  const inherited = decisions.filter((decision) => decision.fallback && decision.inherited).length;
  const winner = agent ? `${match.winner} (${agent})` : match.winner;
  return [
    h("div.title", {}, h("h2", {}, run.status === "finished" ? "Result" : "Where it stopped"), h("span.muted", {}, `${clock(match.ticks)} · tick ${number(match.ticks)}`)),
    h("section.verdict", {}, resultPill(run), h("p", {}, run.result?.summary), run.setup.notice && note(run.setup.notice)),
    figures([
      ["Score", scored !== undefined && `${score(scored)} of 100`],
      ["Place", `${ordinal(match.placement)} of ${match.players}`], ["Territory", percent(match.territory_percent)],
      ["Mean territory", percent(match.mean_territory_percent)], ["Fallbacks", `${run.totals.fallbacks - inherited}${inherited ? `, and ${inherited} inherited` : ""}`],
    ]),
    match.alliances && figures([["Alliances made", match.alliances.made], ["Kept", match.alliances.kept], ["Broken by it", match.alliances.broken]]),
    figures([["Winner", winner], ["Final hash", h("code", {}, match.final_hash)]]),
  ];
}
