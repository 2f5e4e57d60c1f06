// Watches each tick for evidence of what became of one seat's intents. Reads only.
/* global STRUCTURES, FOLLOWED, momentFacts */
/* exported Journal */

const PROBE_TICKS = 3;

class Journal {
  /**
   * @param {Runner} runner
   * @param {Land} land
   * @param {string} clientID
   */
  constructor(runner, land, clientID) {
    this.runner = runner;
    this.land = land;
    this.clientID = clientID;
    this.hash = { turn: 0, value: 0 };
    this.outlived = 0;
    /** Units that have yet to arrive, be finished or be lost. @type {Unit[]} */
    this.units = [];
    /** @type {AllianceRequest[]} */
    this.requests = [];
    /** The last turn that held intents of the seat's, with those alone. @type {Turn} */
    this.turn = { turnNumber: -Infinity, intents: [] };
    this.nextUnit = runner.game._nextUnitID;
    /** What was under way after the last tick. @type {unknown[]} */
    this.outline = [];
    this.entries = Journal.blank();
  }

  static blank() {
    return {
      turns: /** @type {Turn[]} */ ([]),
      hashes: /** @type {{turn: number, value: number}[]} */ ([]),
      moments: /** @type {object[]} */ ([]),
    };
  }

  /** Starts the entries afresh, for the next turns. */
  turnPage() {
    this.entries = Journal.blank();
  }

  /** @param {TickUpdate} update */
  afterTick(update) {
    const { game, me } = this.land;
    if (update.tick % 10 === 1) this.noteHash(update);
    const received = this.runner.turns[update.tick - 1];
    if (received.intents.length > 0) this.noteTurn(received);
    if (this.outlived === 0 && !me.isAlive() && me.spawnTile() !== undefined) {
      this.outlived = game.allPlayers().filter((player) => player.isAlive()).length;
    }

    const firstNew = this.nextUnit;
    for (; this.nextUnit < game._nextUnitID; this.nextUnit++) {
      const unit = game.unit(this.nextUnit);
      if (unit?.owner() === me && FOLLOWED.has(unit.type())) this.units.push(unit);
    }
    const age = update.tick - this.turn.turnNumber;
    if (!this.changed() && age > PROBE_TICKS) return;
    this.entries.moments.push({ ...momentFacts(this.land, this.units, this.requests, firstNew), unmet: this.unmet(age, firstNew) });
    this.requests = this.requests.filter((request) => request.status() === "pending");
    this.units = this.units.filter((unit) => unit.isActive() && unit.owner() === me && (age < PROBE_TICKS || !Journal.settled(unit)));
    this.changed();
  }

  /** @param {Unit} unit */
  static settled(unit) {
    return unit.type() === "Warship" || (STRUCTURES.includes(unit.type()) && !unit.isUnderConstruction());
  }

  /** @param {TickUpdate} update */
  noteHash(update) {
    const found = Object.values(update.updates).find((list) => list[0]?.hash !== undefined)?.[0];
    if (found?.hash === undefined || found.tick === undefined) throw new Error("this client's engine reports no hash on every tenth turn");
    this.entries.hashes.push((this.hash = { turn: found.tick, value: found.hash }));
  }

  /** @param {Turn} turn */
  noteTurn(turn) {
    const { game, me } = this.land;
    this.entries.turns.push(turn);
    const intents = turn.intents.filter((intent) => intent.clientID === this.clientID);
    if (intents.length === 0) return;
    this.turn = { ...turn, intents };
    // An attack or a boat of the recipient's rejects a request, even in the tick that made it.
    const rejected = me.pastOutgoingAllianceRequests.filter((request) => request.createdAt() === turn.turnNumber && request.status() === "rejected");
    this.requests = [...new Set([...this.requests, ...me.outgoingAllianceRequests(), ...rejected])];
    const named = intents.flatMap((intent) => intent.unitIds ?? intent.unitId ?? []).flatMap((id) => game.unit(id) ?? []);
    this.units = [...new Set([...this.units, ...named])];
  }

  /** Reports whether anything under way began, turned or ended since the last call. */
  changed() {
    const { me } = this.land;
    /** @type {unknown[]} */
    const outline = [me.isAlive()];
    for (const attack of me.outgoingAttacks()) outline.push(attack, attack.retreating());
    for (const unit of this.units) outline.push(unit.isActive(), unit.owner(), unit.isUnderConstruction());
    for (const request of this.requests) outline.push(request.status());
    const last = this.outline;
    this.outline = outline;
    return outline.length !== last.length || outline.some((value, i) => value !== last[i]);
  }

  /**
   * Asks the engine about intents whose unit should have appeared in this tick, if any is missing.
   * @param {number} age Ticks since the intents.
   * @param {number} firstNew
   */
  unmet(age, firstNew) {
    const { game, me } = this.land;
    const due = this.turn.intents.flatMap((intent) => {
      if (intent.type === "boat") return age === 1 ? { unit: "Transport", tile: intent.dst } : [];
      const takes = intent.unit === "Warship" || STRUCTURES.includes(intent.unit) ? 2 : PROBE_TICKS;
      return intent.type === "build_unit" && age === takes ? { unit: intent.unit, tile: intent.tile } : [];
    });
    if (due.length <= this.units.filter((unit) => unit.id() >= firstNew).length) return [];
    return due
      .filter(({ tile }) => tile >= 0 && tile < this.land.state.length)
      .map(({ unit, tile }) => ({ unit, tile, owner: game.owner(tile).id(), legal: me.canBuild(unit, tile) !== false }));
  }
}
