// Turns the engine's objects into the plain facts of Go's engine package. Reads only.
/* exported STRUCTURES, FOLLOWED, earned, playerFacts, momentFacts */

const STRUCTURES = ["City", "Defense Post", "Port", "Factory", "SAM Launcher", "Missile Silo"];
const FOR_SALE = [...STRUCTURES, "Warship", "Atom Bomb", "Hydrogen Bomb", "MIRV"];
/** The units that only an intent can make. */
const FOLLOWED = new Set([...FOR_SALE, "Transport"]);

/** Places in the engine's attack statistics. It takes what a retreat brings home off the troops sent. */
const SENT = 0;
const CANCELLED = 2;
/** The place in its gold statistics from which trade ships and trains are counted. */
const TRADE = 2;

/** All the gold that the agent has had from trade. @param {Land} land */
function earned({ game, me }) {
  return (game.stats().getPlayerStats(me)?.gold ?? []).slice(TRADE).reduce((sum, gold) => sum + Number(gold), 0);
}

/**
 * @param {Land} land
 * @param {Player} player
 */
function playerFacts(land, player) {
  const { game, me } = land;
  const known = {
    number: player.smallID(),
    id: player.id(),
    name: player.name(),
    type: player.type(),
    troops: player.troops(),
    gold: Number(player.gold()),
  };
  if (!player.isAlive()) return known;
  /** @type {Record<string, number>} */
  const units = {};
  /** @type {Record<string, number>} */
  const building = {};
  for (const unit of player.units()) {
    units[unit.type()] = (units[unit.type()] ?? 0) + unit.level();
    if (unit.isUnderConstruction()) building[unit.type()] = (building[unit.type()] ?? 0) + unit.level();
  }
  return {
    ...known,
    tiles: player.numTilesOwned(),
    maxTroops: game.config().maxTroops(player),
    growth: game.config().troopIncreaseRate(player),
    units,
    building,
    traitor: player.isTraitor(),
    betrayals: player.betrayals(),
    allies: player.allies().map((ally) => ally.smallID()),
    incoming: player.incomingAttacks().map(attackFacts),
    outgoing: player.outgoingAttacks().map(attackFacts),
    center: land.center(player),
    ...(player !== me && {
      contact: land.border().fronts.get(player.smallID())?.length ?? 0,
      fortified: land.fortified(player, player),
      guarded: land.fortified(player, me),
      relation: me.relation(player),
      attitude: player.relation(me),
      embargoes: player.hasEmbargoAgainst(me),
      takesGifts: me.canDonateTroops(player),
      attackable: me.canAttackPlayer(player),
      canRequest: me.canSendAllianceRequest(player),
    }),
  };
}

/** @param {Attack} attack */
function attackFacts(attack) {
  return {
    id: attack.id(),
    from: attack.attacker().id(),
    target: attack.target().id(),
    troops: attack.troops(),
    source: attack.sourceTile(),
    retreating: attack.retreating(),
  };
}

/**
 * @param {Land} land
 * @param {Unit} unit
 * @param {number} firstNew Units from this ID on were made in the last tick.
 */
function unitFacts({ game, me }, unit, firstNew) {
  const type = unit.type();
  const target = type === "Warship" ? unit.warshipState().patrolTile : unit.targetTile();
  let fate = unit.owner() === me ? "" : "captured";
  if (!unit.isActive()) fate = unit.wasDestroyedByEnemy() ? "destroyed" : "ended";
  return {
    id: unit.id(),
    type,
    tile: unit.tile(),
    level: unit.level(),
    target,
    targetOwner: target === undefined ? undefined : game.owner(target).id(),
    troops: unit.troops(),
    new: unit.id() >= firstNew,
    building: unit.isUnderConstruction(),
    retreating: type === "Transport" && unit.transportShipState().isRetreating,
    upgradable: me.canUpgradeUnit(unit),
    struck: unit.reachedTarget(),
    fate,
  };
}

/**
 * @param {Land} land
 * @param {Unit[]} units
 * @param {AllianceRequest[]} requests
 * @param {number} firstNew
 */
function momentFacts(land, units, requests, firstNew) {
  const { game, me } = land;
  const attacks = game.stats().getPlayerStats(me)?.attacks ?? [];
  return {
    tick: game.ticks(),
    alive: me.isAlive(),
    troops: me.troops(),
    gold: Number(me.gold()),
    sent: Number(attacks[SENT] ?? 0) + Number(attacks[CANCELLED] ?? 0),
    gained: land.byID(land.gained),
    attacks: me.outgoingAttacks().map(attackFacts),
    attackers: me.incomingAttacks().map((attack) => attack.attacker().id()),
    units: units.map((unit) => unitFacts(land, unit, firstNew)),
    ships: me.units("Transport").length,
    prices: Object.fromEntries(FOR_SALE.map((type) => [type, Number(game.unitInfo(type).cost(game, me))])),
    alliances: me.allies().map((ally) => {
      const info = me.allianceInfo(ally);
      return { with: ally.id(), ends: info?.expiresAt, agreed: info?.myPlayerAgreedToExtend, asked: info?.otherAgreedToExtend, canExtend: info?.canExtend };
    }),
    requests: requests.map((request) => ({ to: request.recipient().id(), status: request.status() })),
    requesters: me.incomingAllianceRequests().map((request) => request.requestor().id()),
    embargoes: me.getEmbargoes().map((e) => ({ target: e.target.id(), since: e.createdAt, temporary: e.isTemporary })),
  };
}
