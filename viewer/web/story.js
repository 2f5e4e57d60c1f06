// A run's timeline, arranged for drawing.

/** @import { Played, Board, Timeline } from "./types.js" */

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

  /** Takes a newer timeline, which may leave out the frames that are already here. @param {Timeline} timeline */
  load(timeline) {
    timeline.decisions.forEach((decision, i) => {
      const frame = decision.board.frame ?? this.decisions[i]?.board.frame;
      if (frame) decision.board.frame = frame;
    });
    this.timeline = timeline;
    const match = this.run.result?.match;
    this.moments = match ? [...this.decisions, { tick: match.ticks, board: match.board }] : this.decisions;
    this.recast();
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
