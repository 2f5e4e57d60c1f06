// What heads a run's page: who played what, and how it ended.

/** @import { Run, Timeline } from "./types.js" */
import { link } from "./address.js";
import { h } from "./dom.js";
import { compact, cost, date, duration, percent, score, shortID } from "./format.js";
import { offline, site } from "./source.js";
import { figures, icon, pill, resultPill } from "./widgets.js";

/** @param {Run} run */
function proof({ verified, unchecked, origin }) {
  if (verified === undefined) return !!origin && pill("warn", "Imported, unverified");
  if (verified && unchecked?.length) return h("span.pill.warn", { title: `Not checked: ${unchecked.join("; ")}` }, "Partly verified");
  return verified ? pill("plain", icon("check"), "Verified") : pill("bad", icon("cross"), "Failed verification");
}

/** @param {Timeline} timeline */
function facts({ run: { id, spec, setup, fork, trial, seat, started }, agent, player, decisions }) {
  const to = (/** @type {string | false} */ href, /** @type {string} */ text) => (href ? h("a", { href }, text) : text);
  const reasoning = spec.model?.reasoning ?? spec.model?.settled?.reasoning;
  return [
    h("code", { title: id }, shortID(id)),
    !agent.includes(player) && player,
    seat && `seat ${seat.index + 1} of ${seat.of}`,
    setup.scenario ?? spec.task,
    setup.seed && `seed ${setup.seed}`,
    setup.rules && `${setup.rules} rules`,
    spec.mode === "visual" && (spec.manual ? "visual, with manual" : "visual"),
    spec.memory && `memory ${spec.memory}`,
    spec.model?.provider,
    reasoning && `reasoning ${reasoning}`,
    date(started),
    trial && to((!offline || !!site) && link(["report", trial.eval]), trial.eval),
    fork && to(!offline && !decisions[fork.at - 1]?.inherited?.missing && link(["compare", fork.parent, id, fork.at]), `forked from ${shortID(fork.parent)} at ${fork.at}`),
  ].map((fact) => fact && h("span", {}, fact));
}

/** @param {Timeline} timeline @param {import("./dom.js").Child} [name] in place of the agent's plain name */
export function identity(timeline, name = timeline.agent) {
  const { run, score: scored } = timeline;
  return h("div.identity", {},
    h("div.title", {}, h("h1", {}, name),
      run.status === "finished" && scored !== undefined && h("span.score", {}, h("b", {}, score(scored)), " score"),
      resultPill(run), proof(run), run.setup.game === "practice" && h("span.pill.warn", { title: run.setup.notice }, "Practice")),
    h("p.facts", {}, facts(timeline)));
}

/** @param {Timeline} timeline */
export function heading(timeline) {
  const { run } = timeline;
  const { usage, decisions, model_calls: calls } = run.totals;
  const paid = calls > 0 || !!usage.self_reported;
  return [
    identity(timeline),
    figures([
      ["Territory", run.result?.match && percent(run.result.match.territory_percent)],
      [run.spec.task === "openfront" ? "Decisions" : "Tries", decisions],
      ["Tokens", paid && compact(usage.prompt_tokens + usage.completion_tokens)],
      [usage.self_reported ? "Cost, self-reported" : "Cost", paid && cost(usage)],
      ["Time", duration(run.wall_s * 1000)],
    ]),
    !offline && h("div.buttons", {},
      run.spec.task === "openfront" && h("a.button", { href: link([], { with: run.id, q: run.setup.seed ?? "" }) }, icon("compare"), "Compare"),
      h("a.button", { href: `api/runs/${run.id}/html`, download: true, title: "Save this page as one file that opens offline" }, icon("download"), "Save")),
    run.status !== "finished" && run.reason && h("p.reason", {}, `${run.status.charAt(0).toUpperCase()}${run.status.slice(1)}: ${run.reason}`),
  ];
}
