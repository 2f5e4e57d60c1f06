// Everything about the decision at the cursor. The summary comes from the
// timeline at once; the rest is fetched when the cursor rests.

/** @import { Child } from "./dom.js" */
/** @import { Story } from "./story.js" */
/** @import { Json, Run, Step } from "./types.js" */
import { attemptList } from "./attempts.js";
import { decisionSummary } from "./decision.js";
import { fill, h, refill } from "./dom.js";
import { shortID, words } from "./format.js";
import { getStep } from "./source.js";
import { tree } from "./tree.js";
import { fold, icon, note, tabs, verbatim } from "./widgets.js";

/** @param {Step} step */
function menu({ offer, plan }) {
  if (!offer.menu?.length) return note("No menu was offered.");
  return [...Map.groupBy(offer.menu, (entry) => entry.category)].map(([category, entries]) => [
    h("h3", {}, category),
    h("ul.menu", {}, entries.map((entry) => {
      const slots = (plan?.actions ?? []).flatMap((action, slot) => (action.id === entry.id ? [slot + 1] : []));
      return h(slots.length ? "li.picked" : "li", { title: entry.intent ? JSON.stringify(entry.intent) : undefined },
        h("span", {}, entry.label, h("small", {}, h("code", {}, entry.id), entry.slots?.length === 1 && ` · slot ${entry.slots[0]} only`)),
        slots.map((slot) => h("span.slot", { title: `Picked for slot ${slot}` }, slot)));
    })),
  ]);
}

/** @param {Step} step @param {Story} story */
function observation({ offer }, story) {
  const { run, players } = story;
  const seen = offer.observation;
  if (!seen) return note("The agent was given no observation.");
  const names = new Map(players.flatMap(({ id }, i) => [[id, story.name(i)], [`p${i + 1}`, story.name(i)]]));
  return [
    note(run.origin === "published"
      ? "Recorded by the published harness, in engine troops: ten times as many as the game and the charts show."
      : "As the agent got it. Troops are as the game shows them."),
    tree(seen, "observation", names),
    fold("raw observation", "As JSON", () => verbatim(JSON.stringify(seen, null, 2))),
  ];
}

/** @param {Step["outcome"]} outcome */
export function checkList(outcome) {
  return h("ul.checks", {}, outcome?.checks?.map(({ name, ok, detail }) =>
    h(ok ? "li.good" : "li.bad", {}, icon(ok ? "check" : "cross"), h("span", {}, ok ? words(name) : `Failed: ${words(name)}`, detail && h("small", {}, detail)))));
}

/** @param {Step} step @param {Story} story */
function proof({ index, plan, outcome }, { run }) {
  const section = (/** @type {string} */ title, /** @type {Json[] | undefined} */ values) =>
    !!values?.length && [h("h3", {}, title), verbatim(values.map((value) => JSON.stringify(value)).join("\n"))];
  return [
    h("h3", {}, "Checks"),
    outcome?.checks?.length ? checkList(outcome) : note(outcome ? "None were recorded." : "This decision has not been verified."),
    section("Intents sent to the engine", plan?.actions?.flatMap(({ intent }) => (intent ? [intent] : []))),
    section("Intents that the guard dropped", plan?.dropped),
    section("Engine hashes", outcome?.hashes),
    h("h3", {}, "From here"),
    verbatim(`ofb replay ${shortID(run.id)} --at ${index}`),
    verbatim(`ofb fork ${shortID(run.id)} --at ${index}`),
  ];
}

/** @param {Run} run */
export function settings({ id, ofb_version: version, spec, setup }) {
  const { players, ...rest } = setup;
  return tree(/** @type {Json} */ ({ id, ofb_version: version, spec, setup: { ...rest, ...(players && { players: players.map(({ name }) => name) }) } }), "run");
}

/** @type {Record<string, (step: Step, story: Story) => Child>} */
const panels = { menu, observation, attempts: (step, { run }) => attemptList(step, run), proof };

export class Inspector {
  summary = h("div.summary");
  panel = h("div.panel");
  at = 0;
  /** The decision that the panel shows. */
  drawn = -1;
  fetching = false;
  /** Steps that can no longer change. @type {Map<number, Step>} */
  settled = new Map();

  /** @param {Story} story @param {string} tab @param {AbortSignal} signal @param {() => void} onChoose */
  constructor(story, tab, signal, onChoose) {
    this.story = story;
    this.signal = signal;
    const labels = { ...(story.run.spec.mode !== "visual" && { menu: "Menu", observation: "Observation" }), attempts: "Attempts", proof: "Checks" };
    const [first = ""] = Object.keys(labels);
    /** The tab, if it is not the first. */
    this.chosen = Object.hasOwn(labels, tab) ? tab : "";
    this.first = first;
    this.tabs = tabs(labels, this.chosen || first, (key) => {
      this.chosen = key === first ? "" : key;
      onChoose();
      this.load();
    });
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
    this.draw(at, panels[this.chosen || this.first]?.(step, story));
  }

  /** @param {number} at @param {Child} content */
  draw(at, content) {
    fill(this.panel, content);
    this.drawn = at;
    this.panel.setAttribute("aria-busy", "false");
  }
}
