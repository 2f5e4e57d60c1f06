// The columns of the list of runs.

/** @import { Child } from "./dom.js" */
/** @import { Row } from "./types.js" */
import { link } from "./address.js";
import { h, s } from "./dom.js";
import { cost, count, date, number, parties, partyName, percent, score, shortID } from "./format.js";
import { ending, glyph, icon, resultPill } from "./widgets.js";

/** @typedef {{key: string, label: string, style: string, value: (row: Row) => string | number, cell: (row: Row) => Child}} Column */

/** @param {(string | false | undefined)[]} parts */
const below = (...parts) => h("small", {}, parts.filter(Boolean).join(" · "));

/** Every curve has the same scale, so that rows compare. @param {number[]} shares */
function spark(shares) {
  if (shares.length < 2) return false;
  const line = shares.map((share, i) => `${((i * 88) / (shares.length - 1)).toFixed(1)},${(27 - share * 0.26).toFixed(1)}`).join(" ");
  return s("svg.spark.p0", { viewBox: "0 0 88 28", "aria-hidden": "true" }, s("polygon.area", { points: `0,28 ${line} 88,28` }), s("polyline.line", { points: line }));
}

/** @param {Row} row */
function faults(row) {
  return [
    ...parties.map((party) => {
      const n = row.trouble[party] ?? 0;
      return n > 0 && h("span.tally", { title: count(n, party === "game" ? "failed action" : "failed attempt") }, glyph(party), `${n} ${partyName(party).toLowerCase()}`);
    }),
    row.totals.fallbacks > 0 && below(count(row.totals.fallbacks, "fallback")),
  ];
}

/** @param {Row} row */
function proof(row) {
  if (row.verified === undefined) return row.origin ? "imported, unverified" : "";
  if (row.verified && row.unchecked?.length) return "partly verified";
  return h(row.verified ? "span.proof.good" : "span.proof.bad", {}, icon(row.verified ? "check" : "cross"), row.verified ? "verified" : "failed verification");
}

/** The seat whose figures the row shows stands out from its rivals. @param {Row} row */
const agents = (row) => (row.seats ?? [row]).flatMap(({ id, agent }, i) =>
  [i > 0 && h("span.muted", {}, " vs "), h(id === row.id ? "a" : "a.rival", { href: link(["run", id]) }, agent)]);

/** @type {[Column, ...Column[]]} */
export const columns = [
  {
    key: "agent", label: "Agent", style: "lead", value: (row) => row.agent.toLowerCase(),
    cell: (row) => [
      agents(row),
      row.seats
        ? below(shortID(row.seats[0]?.id ?? ""), count(row.seats.length, "seat"), row.eval)
        : below(shortID(row.id), !row.agent.includes(row.player) && row.player, row.provider, row.mode !== "harness" && row.mode, row.memory && `memory ${row.memory}`, row.eval),
      row.fork && h("span.pill.plain.forked", {}, icon("fork"), `Fork of ${shortID(row.fork.parent)} at ${row.fork.at}`),
    ],
  },
  {
    key: "scenario", label: "Scenario", style: "optional", value: (row) => `${row.scenario} ${row.seed}`,
    cell: (row) => [row.scenario || row.task, below(row.seed, row.game === "practice" && "practice")],
  },
  {
    key: "score", label: "Score", style: "figure.scored", value: (row) => row.score ?? -1,
    cell: (row) => (row.score === undefined ? h("span.muted", {}, "–") : h("b", {}, score(row.score))),
  },
  {
    key: "result", label: "Result", style: "result",
    value: (row) => (["won", "lost"].includes(ending(row)) ? String(row.result?.match?.placement).padStart(6, "0") : ending(row)),
    cell: (row) => [resultPill(row), h("small", {}, proof(row))],
  },
  {
    key: "territory", label: "Territory", style: "figure.share", value: (row) => row.result?.match?.territory_percent ?? -1,
    cell: (row) => h("div", {}, spark(row.spark), h("span", {}, row.result?.match && percent(row.result.match.territory_percent))),
  },
  {
    key: "faults", label: "Faults", style: "figure.optional.faults", cell: faults,
    value: (row) => Object.values(row.trouble).reduce((sum, n) => sum + n, 0),
  },
  { key: "decisions", label: "Decisions", style: "figure.optional", value: (row) => row.totals.decisions, cell: (row) => number(row.totals.decisions) },
  {
    key: "cost", label: "Cost", style: "figure.cost", value: (row) => (row.totals.usage.cost_unknown ? -1 : row.totals.usage.cost_usd),
    cell: (row) => (row.totals.model_calls > 0 || row.totals.usage.self_reported ? cost(row.totals.usage) : h("span.muted", {}, "–")),
  },
  { key: "started", label: "Started", style: "figure.optional.muted", value: (row) => Date.parse(row.started), cell: (row) => date(row.started) },
];
