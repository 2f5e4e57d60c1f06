// Where a nuke would strike. Reads only.
/* global Land, STRUCTURES, release */
/* exported aim */

/** How many structures, and how many other places, are weighed as targets. */
const AIM_SAMPLE = 12;

/**
 * @param {Land} land
 * @param {{unit: string, target: string, best?: boolean}} query
 */
function aim(land, { unit, target, best }) {
  const victim = land.game.player(target);
  const border = [...victim.borderTiles()];
  // Only the map's corner can be a player's lowest tile without being on its border.
  const lowest = land.owner(0) === victim.smallID() ? 0 : border.reduce((a, b) => Math.min(a, b));
  if (land.me.canBuild(unit, lowest) === false) return [];
  const structures = release.unitsOf(victim, STRUCTURES);
  // A MIRV's warheads spread over the player's own land, wherever it is aimed.
  if (!best || unit === "MIRV") return [{ unit, target, tile: lowest, structures: levels(structures), share: 1 }];

  const radius = land.game.config().nukeMagnitudes(unit).outer;
  const rim = Land.sample(border.sort((a, b) => a - b), 2 * AIM_SAMPLE);
  const inland = rim.slice(0, AIM_SAMPLE).map((tile, i) => {
    const opposite = rim[(i + AIM_SAMPLE) % rim.length];
    return land.tile((land.x(tile) + land.x(opposite)) / 2, (land.y(tile) + land.y(opposite)) / 2);
  });
  const within = (/** @type {number} */ a, /** @type {number} */ b) => Math.hypot(land.x(a) - land.x(b), land.y(a) - land.y(b)) < radius;
  const tallest = structures.toSorted((a, b) => b.level() - a.level()).slice(0, AIM_SAMPLE);
  return [...tallest.map((structure) => structure.tile()), land.center(victim), ...inland]
    .filter((tile) => land.owner(tile) === victim.smallID())
    .map((tile) => ({
      unit,
      target,
      tile,
      structures: levels(structures.filter((structure) => within(structure.tile(), tile))),
      share: blastShare(land, tile, radius, victim),
      guarded: victim.units("SAM Launcher").some((sam) => !sam.isUnderConstruction() && land.within(tile, sam.tile(), land.game.config().samRange(sam.level()))),
    }))
    .filter((option) => option.share >= 0)
    .sort((a, b) => b.structures - a.structures || b.share - a.share)
    .slice(0, 1);
}

/** @param {Unit[]} units */
function levels(units) {
  return units.reduce((sum, unit) => sum + unit.level(), 0);
}

/**
 * The part of a blast that falls on the victim, or -1 if any falls on the agent or an ally.
 * @param {Land} land
 * @param {number} center
 * @param {number} radius
 * @param {Player} victim
 */
function blastShare(land, center, radius, victim) {
  const friends = [land.me, ...land.me.allies()].map((player) => player.smallID());
  const theirs = victim.smallID();
  const [cx, cy] = [land.x(center), land.y(center)];
  let hit = 0;
  for (let y = Math.max(0, cy - radius); y <= Math.min(land.height - 1, cy + radius); y++) {
    const half = Math.floor(Math.sqrt(radius ** 2 - (y - cy) ** 2));
    for (let x = Math.max(0, cx - half); x <= Math.min(land.width - 1, cx + half); x++) {
      const owner = land.owner(y * land.width + x);
      if (owner === theirs) hit++;
      else if (owner !== 0 && friends.includes(owner)) return -1;
    }
  }
  return Math.min(1, hit / (Math.PI * radius ** 2));
}
