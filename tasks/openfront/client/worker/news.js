// Picks out of each tick's updates what the game would show a player; see engine.Event. Reads only.
/* global STRUCTURES */
/* exported News */

/** The units whose loss is news. */
const KEPT = new Set([...STRUCTURES, "Warship", "Transport"]);
/** The units whose arrival is timed. */
const TRAVELLING = new Set(["Transport", "Atom Bomb", "Hydrogen Bomb"]);
/** @type {Record<string, string>} */
const DETONATIONS = { "events_display.atom_bomb_detonated": "Atom Bomb", "events_display.hydrogen_bomb_detonated": "Hydrogen Bomb" };
/** The kind of a packed motion plan that follows tiles, and the places of its fields. */
const PATH = { kind: 1, words: 1, unit: 2, start: 4, ticksPerStep: 5, steps: 6 };

/** @typedef {{kind: string, from?: string | null, to?: string | null, unit?: string, amount?: number}} Happening */

class News {
  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    /** @type {(Happening & {tick: number})[]} */
    this.events = [];
    /** Each structure and ship, with its owner when last seen. @type {Map<number, {unit: Unit, owner: Player}>} */
    this.kept = new Map();
    /** Boats and nukes under way that a seat was warned of, and that seat. @type {Map<Unit, Player>} */
    this.threats = new Map();
    /** The tick at which a boat or a nuke is due, by its ID. @type {Map<number, number>} */
    this.due = new Map();
    /** Who last overran each player. @type {Map<string, string>} */
    this.conquerors = new Map();
    /** @type {Player[]} */
    this.living = [];
  }

  /** Starts the events afresh, for the next turns. */
  turnPage() {
    this.events = [];
    this.living = this.game.allPlayers().filter((player) => player.isAlive());
    for (const id of this.due.keys()) if (!this.game.unit(id)) this.due.delete(id);
  }

  /** The events since the page was turned. */
  read() {
    const eliminated = this.living
      .filter((player) => !player.isAlive())
      .map((player) => ({ tick: this.game.ticks(), kind: "eliminated", from: this.conquerors.get(player.id()), to: player.id() }));
    return [...this.events, ...eliminated];
  }

  /** @param {TickUpdate} update */
  afterTick(update) {
    if (update.packedMotionPlans) this.time(update.packedMotionPlans);
    for (const list of Object.values(update.updates)) {
      // A list has updates of one type, which is known by its fields: the types' numbers differ between releases.
      if (list.length === 0 || "id" in list[0] && !list[0].unitType) continue;
      for (const item of list) {
        if (item.unitType) this.followUnit(item);
        else this.hear(item);
      }
    }
    for (const [unit, target] of this.threats) this.followThreat(unit, target);
  }

  /** @param {Happening} happening */
  tell(happening) {
    this.events.push({ tick: this.game.ticks(), ...happening });
  }

  /** @param {Uint32Array} plans */
  time(plans) {
    for (let at = 1; at < plans.length; at += plans[at + PATH.words]) {
      const id = plans[at + PATH.unit];
      if (plans[at] !== PATH.kind || !TRAVELLING.has(this.game.unit(id)?.type() ?? "")) continue;
      this.due.set(id, plans[at + PATH.start] + plans[at + PATH.steps] * plans[at + PATH.ticksPerStep]);
    }
  }

  /** @param {Update} update */
  hear(update) {
    const id = (/** @type {number} */ number) => this.game.playerBySmallID(number).id();
    if (update.traitorID) {
      const traitor = this.game.playerBySmallID(update.traitorID);
      this.tell({ kind: "betrayal", from: traitor.id(), to: id(update.betrayedID), amount: Number(traitor.isTraitor()) });
    } else if (update.request) {
      if (update.accepted) this.tell({ kind: "alliance_formed", from: id(update.request.requestorID), to: id(update.request.recipientID) });
    } else if (update.requestorID) {
      this.tell({ kind: "alliance_request", from: id(update.requestorID), to: id(update.recipientID) });
    } else if (update.player1ID) {
      this.tell({ kind: "alliance_expired", from: id(update.player1ID), to: id(update.player2ID) });
    } else if (update.donationType) {
      this.tell({ kind: "gift", from: update.senderId, to: update.recipientId, unit: update.donationType, amount: Number(update.amount) });
    } else if (update.conquerorId) {
      this.conquerors.set(update.conqueredId, update.conquerorId);
    } else if (update.message in DETONATIONS) {
      this.tell({ kind: "nuke_hit", from: id(update.focusPlayerID), to: id(update.playerID), unit: DETONATIONS[update.message] });
    } else if (update.unitID !== undefined && update.message && !("params" in update)) {
      this.warn(this.game.unit(update.unitID), this.game.playerBySmallID(update.playerID));
    }
  }

  /**
   * @param {Unit | undefined} unit
   * @param {Player} target
   */
  warn(unit, target) {
    if (!unit || target.type() !== "HUMAN") return;
    this.threats.set(unit, target);
    this.tellOf(unit, target, unit.type() === "Transport" ? "boat_launched" : "nuke_launched");
  }

  /**
   * @param {Unit} unit
   * @param {Player} target
   * @param {string} kind
   */
  tellOf(unit, target, kind) {
    this.tell({ kind, from: unit.owner().id(), to: target.id(), unit: unit.type(), amount: unit.troops() });
  }

  /**
   * @param {Unit} unit
   * @param {Player} target
   */
  followThreat(unit, target) {
    const boat = unit.type() === "Transport";
    const recalled = boat && unit.transportShipState().isRetreating;
    if (unit.isActive() && !recalled) return;
    this.threats.delete(unit);
    const landed = boat && !recalled && this.game.owner(unit.targetTile() ?? 0) === unit.owner();
    if (unit.wasDestroyedByEnemy()) this.tellOf(unit, target, boat ? "boat_sunk" : "nuke_stopped");
    else if (boat) this.tellOf(unit, target, landed ? "boat_landed" : "boat_turned_back");
    else if (unit.type() === "MIRV") this.tellOf(unit, target, "nuke_hit"); // it split, and its warheads come unannounced
    else if (!unit.reachedTarget()) this.tellOf(unit, target, "nuke_stopped");
  }

  /** @param {Update} update */
  followUnit({ id, unitType }) {
    if (!KEPT.has(unitType)) return;
    const known = this.kept.get(id);
    const unit = known?.unit ?? this.game.unit(id);
    if (!unit || (unit.isActive() && unit.owner() === known?.owner)) return;
    if (known && (unitType !== "Transport" || unit.wasDestroyedByEnemy())) {
      const [kind, by] = unit.isActive() ? ["unit_captured", unit.owner()] : ["unit_destroyed", unit.destroyer()];
      this.tell({ kind, from: by?.id(), to: known.owner.id(), unit: unitType, amount: unit.level() });
    }
    if (unit.isActive()) this.kept.set(id, { unit, owner: unit.owner() });
    else this.kept.delete(id);
  }
}
