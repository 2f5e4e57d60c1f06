// A run's timeline, arranged for drawing.

/** @import { Played, Board, Timeline } from "./types.js" */
import { fields } from "./format.js";

/** The palette has this many colours that colour-blind readers can tell apart. */
const colours = 7;
const greys = 3;
/** The palette in the order of the seats, whose names are colours: Amber, Cobalt, Jade, Ruby, Slate, Ivory, Violet, Copper. */
const seatColours = [1, 0, 2, 4, 5, 6, 3, 7];

export class Story {
  /** One for each decision, and one for the end of a match. @type {{tick: number, board: Board}[]} */
  moments = [];
  /** The players with a colour of their own: first the seats, so that each looks the same from all. @type {number[]} */
  cast = [];
  /** How many of the cursor's columns a decision takes: more than one beside a run that decides more often. */
  stretch = 1;
  /** The timeline as text, to tell whether another is news. */
  print = "";

  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    this.cast = this.seats.length ? this.seats.map((_, i) => i) : [0];
    this.load(timeline);
  }

  get run() {
    return this.timeline.run;
  }

  get decisions() {
    return this.timeline.decisions;
  }

  get players() {
    return this.run.setup.players ?? [];
  }

  /** The player whose run this is. */
  get own() {
    return this.run.seat?.index ?? 0;
  }

  /** Empty for a solo run. */
  get seats() {
    return this.timeline.seats ?? [];
  }

  get messages() {
    return this.timeline.messages ?? [];
  }

  /** The ticks between decisions. */
  get interval() {
    return Math.min(1200, Math.max(10, Number(fields(this.run.spec.settings)["interval"]) || 100));
  }

  /** The costliest first. */
  get mistakes() {
    return (this.timeline.review?.decisions ?? []).filter(({ mistake }) => mistake).sort((a, b) => b.loss - a.loss);
  }

  /** What the review found of a decision. @param {number} at */
  judged(at) {
    return this.timeline.review?.decisions.find((judged) => judged.at === at);
  }

  /** Where a moment falls among the columns. The end has one of its own. @param {number} at */
  column(at) {
    if (at < this.decisions.length || !at) return at * this.stretch;
    const played = ((this.moments[at]?.tick ?? 0) - (this.moments[0]?.tick ?? 0)) / this.interval;
    return Math.max(Math.floor((at - 1) * this.stretch) + 1, Math.ceil(Math.min(at, played) * this.stretch));
  }

  /** The moment that stands at a column. A run that is over waits at its end. @param {number} column */
  moment(column) {
    return this.moments.findLastIndex((_, at) => this.column(at) <= column + 1e-6);
  }

  /** The latest moment, up to one, that has standings. A published run has none for its end until it is verified. @param {number} at */
  lastRanked(at) {
    return this.moments.findLastIndex(({ board }, i) => i <= at && board.standings?.length);
  }

  /** How many decisions from the start have their map, which need not be sent again. */
  get mapped() {
    const first = this.decisions.findIndex(({ board }) => !board.frame);
    return first < 0 ? this.decisions.length : first;
  }

  /** A seat's agent, without its maker. @param {number} player */
  agent(player) {
    return this.seats[player]?.agent.replace(/^[\w.-]+\//, "");
  }

  /** A player's name in the game, and for a seat its agent's. @param {number} player */
  name(player) {
    const name = this.players[player]?.name ?? "nobody";
    const agent = this.agent(player);
    return agent ? `${name} (${agent})` : name;
  }

  /** Where the run stands. While an agent picks from a menu there is nothing to see yet, so that is the decision before. */
  get latest() {
    const choosing = this.run.status === "running" && this.decisions.at(-1)?.planned === false && !this.decisions.at(-1)?.shots;
    return Math.max(0, this.moments.length - (choosing ? 2 : 1));
  }

  /** Takes a newer timeline, which may leave out the frames that are already here, and says whether it differs. @param {Timeline} timeline */
  load(timeline) {
    const print = JSON.stringify(timeline, (key, value) => (key === "frame" ? undefined : value));
    if (print === this.print && !timeline.decisions[this.mapped]?.board.frame) return false;
    this.print = print;
    timeline.decisions.forEach((decision, i) => {
      const frame = decision.board.frame ?? this.decisions[i]?.board.frame;
      if (frame) decision.board.frame = frame;
    });
    this.timeline = timeline;
    const match = this.run.result?.match;
    this.moments = match ? [...this.decisions, { tick: match.ticks, board: match.board }] : this.decisions;
    this.recast();
    return true;
  }

  /** Gives the colours to the players who ever held most. In a live run, those who stay among them keep theirs. */
  recast() {
    const peaks = new Map();
    for (const { id, territory_percent: share } of this.moments.flatMap(({ board }) => board.standings ?? [])) {
      peaks.set(id, Math.max(peaks.get(id) ?? 0, share));
    }
    const agents = this.seats.length || 1;
    const rivals = [...peaks].sort((a, b) => b[1] - a[1]).map(([id]) => this.indexOf(id)).filter((player) => player >= agents).slice(0, Math.max(colours - agents, 0));
    const added = rivals.filter((player) => !this.cast.includes(player)).sort((a, b) => a - b);
    this.cast = [...this.cast.map((player) => (player < agents || rivals.includes(player) ? player : added.shift() ?? player)), ...added];
  }

  /** @param {string} id */
  indexOf(id) {
    return this.players.findIndex((player) => player.id === id);
  }

  /** The class that colours a player. @param {number} player */
  colour(player) {
    const place = this.cast.indexOf(player);
    return place < 0 ? `g${Math.abs(player) % greys}` : `p${this.seats.length ? seatColours[place] : place}`;
  }

  /** @param {number} player @param {number} at */
  standing(player, at) {
    const id = this.players[player]?.id;
    return this.moments[at]?.board.standings?.find((standing) => standing.id === id);
  }

  /** @param {number} at */
  flagsAt(at) {
    return this.timeline.flags.filter((flag) => flag.from <= at && at <= flag.to);
  }
}

/** An action without a verdict is pending. @param {Played} action */
export const stateOf = (action) => action.verdicts.at(-1)?.state ?? "pending";
