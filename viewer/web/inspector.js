// Everything about the decision at the cursor. The summary comes from the
// timeline at once; the rest is fetched when the cursor rests.

/** @import { Choice } from "./choice.js" */
/** @import { Child } from "./dom.js" */
/** @import { Story } from "./story.js" */
/** @import { Json, Run, Step } from "./types.js" */
import { attemptList } from "./attempts.js";
import { commandFor } from "./command.js";
import { decisionSummary } from "./decision.js";
import { fill, h, refill } from "./dom.js";
import { fields, words } from "./format.js";
import { getStep } from "./source.js";
import { tree } from "./tree.js";
import { fold, icon, note, verbatim } from "./widgets.js";

const rebuilt = "Rebuilt by the fork's replay. What the parent's agent got may differ.";

/** The run whose agent was asked. @param {Step} step @param {Story} story @returns {{origin?: string, missing?: boolean}} */
const makerOf = ({ index }, { decisions, run }) => decisions[index]?.inherited ?? run;

/** @param {Step} step @param {Story} story */
function menu(step, story) {
  const { offer, plan } = step;
  if (!offer.menu?.length) return note("No menu was offered.");
  const { origin, missing } = makerOf(step, story);
  const remark = missing ? rebuilt : origin === "published" && "Troops are as the game shows them. The published harness told the model of ten times as many.";
  return [remark && note(remark), ...[...Map.groupBy(offer.menu, (entry) => entry.category)].map(([category, entries]) => [
    h("h3", {}, category),
    h("ul.menu", {}, entries.map((entry) => {
      const slots = (plan?.actions ?? []).flatMap((action, slot) => (action.id === entry.id ? [slot + 1] : []));
      return h(slots.length ? "li.picked" : "li", {},
        h("span", {}, entry.label, h("small", {}, h("code", {}, entry.id), entry.slots?.length === 1 && ` · slot ${entry.slots[0]} only`)),
        slots.map((slot) => h("span.slot", { title: `Picked for slot ${slot}` }, slot)));
    })),
  ])];
}

/** @param {Step} step @param {Story} story */
function observation(step, story) {
  const { players, decisions } = story;
  const { origin, missing } = makerOf(step, story);
  const seen = step.offer.observation;
  if (!seen) return note("The agent was given no observation.");
  const names = new Map(players.flatMap(({ id }, i) => [[id, story.name(i)], [`p${i + 1}`, story.name(i)]]));
  return [
    note(missing ? rebuilt : `As the ${decisions[step.index]?.inherited ? "parent's " : ""}agent got it. ${origin === "published"
      ? "The published harness counted the engine's troops: ten times as many as the game and the rest of this page show."
      : "Troops are as the game shows them."}`),
    tree(seen, "observation", names),
    fold("raw observation", "As JSON", () => verbatim(JSON.stringify(seen, null, 2))),
  ];
}

/** @param {Step["outcome"]} outcome */
export function checkList(outcome) {
  return h("ul.checks", {}, outcome?.checks?.map(({ name, ok, detail }) =>
    h(ok ? "li.good" : "li.bad", {}, icon(ok ? "check" : "cross"), h("span", {}, ok ? words(name) : `Failed: ${words(name)}`, detail && h("small", {}, detail)))));
}

/** The engine counts ten troops for each that the game shows. @param {Json} intent */
function inShownTroops(intent) {
  const { troops } = fields(intent);
  return typeof troops === "number" ? { ...fields(intent), troops: Math.floor(troops / 10) } : intent;
}

/** @param {Json[]} values */
const lines = (values) => verbatim(values.map((value) => JSON.stringify(value)).join("\n"));

/** @param {string} title @param {Json[] | undefined} intents */
const intentList = (title, intents) => !!intents?.length && [
  h("h3", {}, title), ...intents.map((intent) => h("div.intent", {}, tree(inShownTroops(intent), title))),
  fold(title, "As JSON, where the engine counts each troop as ten", () => lines(intents)),
];

/** A fork starts no agent that an import names, and no client of a server of ofb's. @param {Run} run */
function standIns({ origin, spec, seat }) {
  if (!origin && !/^(mcp|openenv)/.test(spec.agent)) return [];
  return seat ? Array.from({ length: seat.of }, () => ["--seat", "expert"]).flat() : ["--agent", "expert"];
}

/** @param {Step} step @param {Story} story */
function proof({ index, plan, outcome }, { run }) {
  return [
    h("h3", {}, "Checks"),
    outcome?.checks?.length ? checkList(outcome) : note(outcome ? "None were recorded." : "This decision has not been verified."),
    intentList("Intents sent to the engine", plan?.actions?.flatMap(({ intent }) => (intent ? [intent] : []))),
    intentList("Intents that the guard dropped", plan?.dropped),
    !!outcome?.hashes?.length && [h("h3", {}, "Engine hashes"), lines(outcome.hashes)],
    h("h3", {}, "From here"),
    commandFor(run, "replay", "--at", index),
    commandFor(run, "fork", "--at", index, ...standIns(run)),
  ];
}

/** @param {Run} run */
export function settings({ id, ofb_version: version, spec, setup }) {
  const { players, ...rest } = setup;
  return tree(/** @type {Json} */ ({ id, ofb_version: version, spec, setup: { ...rest, ...(players && { players: players.map(({ name }) => name) }) } }), "run");
}

/** @type {Record<string, (step: Step, story: Story) => Child>} */
const panels = { menu, observation, attempts: (step, story) => attemptList(step, makerOf(step, story)), proof };

export class Inspector {
  summary = h("div.summary");
  panel = h("div.panel");
  at = 0;
  /** The decision that the panel shows. */
  drawn = -1;
  fetching = false;
  /** Steps that can no longer change. @type {Map<number, Step>} */
  settled = new Map();

  /** @param {Story} story @param {Choice} choice of panel @param {AbortSignal} signal */
  constructor(story, choice, signal) {
    this.story = story;
    this.choice = choice;
    this.signal = signal;
    /** @type {Record<string, string>} */
    const asked = story.run.spec.mode === "visual" ? { attempts: "Commands" } : { menu: "Menu", observation: "Observation", attempts: "Attempts" };
    this.tabs = choice.tabs({ ...asked, proof: "Checks" }, () => this.load());
    this.element = h("aside.inspector", {}, this.summary, this.tabs, this.panel);
  }

  /** @param {number} at */
  show(at) {
    this.at = at;
    refill(this.summary, decisionSummary(this.story, at));
    // A live update leaves a settled decision's panel as the reader has scrolled it.
    if (!this.settled.has(at) || this.drawn !== at || this.fetching) this.load();
  }

  /** Keeps one request under way at most, so that a scrub leaves no queue behind it. */
  async load() {
    const { at, story } = this;
    this.tabs.hidden = !story.decisions[at];
    if (this.tabs.hidden) return this.draw(at, [h("h3", {}, "Settings"), settings(story.run)]);
    let step = this.settled.get(at);
    if (!step) {
      this.panel.setAttribute("aria-busy", String(this.drawn !== at));
      if (this.fetching) return;
      this.fetching = true;
      const answer = await getStep(story.run.id, at, this.signal).catch((/** @type {Error} */ error) => error);
      this.fetching = false;
      if (!(answer instanceof Error) && answer.outcome) this.settled.set(at, answer);
      if (this.at !== at) return void this.load();
      if (answer instanceof Error) return this.draw(at, note(answer.message));
      step = answer;
    }
    this.draw(at, panels[this.choice.key]?.(step, story));
  }

  /** @param {number} at @param {Child} content */
  draw(at, content) {
    fill(this.panel, content);
    this.drawn = at;
    this.panel.setAttribute("aria-busy", "false");
  }
}
