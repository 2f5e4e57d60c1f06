// Where boats can land and warships can go. Reads only.
/* global STRUCTURES, release */
/* exported Sea */

/** How many tiles of a coast stand in for it when distances are compared. */
const COAST_SAMPLE = 200;
/** A second landing site is tried only this far from one that failed. */
const RETRY_GAP = 30;

/** The structures within this distance of a landing site are what it leads to. A Defense Post's range is 30. */
const LANDING_REACH = 30;
/** One step in so many of a route is kept. */
const WAY_STEP = 10;

/** @typedef {{tile: number, distance: number, tiles?: number, outlying?: boolean, structures?: Record<string, number>}} Landing */
/** @typedef {{target: string, sweep?: boolean, tries?: number, minDistance?: number, minTiles?: number}} LandingQuery */

class Sea {
  /** @param {Land} land */
  constructor(land) {
    this.land = land;
    this.game = land.game;
    this.me = land.me;
    /** For each landing site that the engine has found a route to, the agent's tile that it starts from. @type {Map<number, number>} */
    this.routes = new Map();
    /** The last answers of ownCoasts and emptyShores, with what they were worked out from. */
    this.coasts = { shore: /** @type {number[]} */ ([]), seas: /** @type {Map<number | null, number[]>} */ (new Map()) };
    this.shores = { pieces: /** @type {Piece[]} */ ([]), minTiles: 0, sites: /** @type {Landing[]} */ ([]) };
  }

  /**
   * Finding a route is the costliest question there is, and one that was found
   * stays open while its start is the agent's. Go asks only while a boat is free
   * and the target may be attacked, and a site is a shore, so the route is all that canBuild would have left to find.
   * @param {number} tile
   */
  reaches(tile) {
    const known = this.routes.get(tile);
    if (known !== undefined && this.land.owner(known) === this.me.smallID()) return true;
    const start = this.me.bestTransportShipSpawn(tile);
    if (start !== false) this.routes.set(tile, start);
    return start !== false;
  }

  /**
   * About how many ticks a boat takes to a site that it reaches, and whose warships could fire on its way as they lie now.
   * It moves a tile a tick, along a route found on a map of half the size. Nothing is kept from earlier decisions, whose menus a fork may skip.
   * @param {number} site
   */
  voyage(site) {
    const { game, land, me } = this;
    const coast = this.ownCoasts().get(game.getWaterComponent(site)) ?? [];
    const finder = game.miniWaterHPA();
    const to = finder ? this.smallWater(site) : undefined;
    const route = (to !== undefined && finder?.findPath(coast.flatMap((tile) => this.smallWater(tile) ?? []), to)) || [];
    const way = [...route.filter((_, i) => i % WAY_STEP === 0).map((at) => land.tile(2 * game.miniMap().x(at), 2 * game.miniMap().y(at))), site];
    const ticks = Math.max(land.nearest(site, coast).distance, 2 * route.length);
    const inRange = (/** @type {Unit} */ ship) => way.some((tile) => land.within(tile, ship.tile(), game.config().warshipTargettingRange()));
    const hostile = game.units("Warship").filter((ship) => ship.owner() !== me && !me.allianceInfo(ship.owner()) && inRange(ship));
    return { ticks, warships: [...new Set(hostile.map((ship) => ship.owner().id()))].sort() };
  }

  /** The water at or beside a shore, on the map of half the size. @param {number} tile */
  smallWater(tile) {
    const small = this.game.miniMap();
    const at = small.ref(this.land.x(tile) >> 1, this.land.y(tile) >> 1);
    return [at, ...small.neighbors(at)].find((near) => small.isWater(near));
  }

  /**
   * At most `limit` tiles of a coast. Each tile's own number decides whether it
   * is taken, so a coast that changes a little gives much the same sample.
   * @param {number[]} coast
   * @param {number} limit
   */
  static sample(coast, limit) {
    let tiles = coast;
    for (let bit = 31; tiles.length > limit && bit > 0; bit--) {
      const half = tiles.filter((tile) => (Math.imul(tile, 0x9e3779b1) >>> bit) & 1);
      if (half.length > 0) tiles = half;
    }
    return tiles;
  }

  /**
   * @param {LandingQuery} query
   * @param {() => Piece[]} pieces
   * @returns {Landing[]}
   */
  landings(query, pieces) {
    if (query.sweep) return this.firstReachable(this.sweep(this.land.shore(this.game.player(query.target))), query);
    const found = query.target.startsWith("neutral") ? this.onEmpty(query, pieces()) : this.onPlayer(query);
    return found.map((site) => ({ ...site, ...this.voyage(site.tile) }));
  }

  /**
   * @param {LandingQuery} query
   * @param {Piece[]} pieces
   */
  onEmpty(query, pieces) {
    const sites = this.emptyShores(pieces, query.minTiles ?? 0);
    return this.firstReachable(query.target === "neutral" ? sites.toSorted((a, b) => a.distance - b.distance) : sites, query);
  }

  /**
   * A player's nearest shore; that of its main land, if the nearest is none; and the one by most of its structures, if that has more.
   * @param {LandingQuery} query
   */
  onPlayer(query) {
    const { land } = this;
    const player = this.game.player(query.target);
    const structures = release.unitsOf(player, STRUCTURES);
    const box = player.largestClusterBoundingBox;
    const sites = this.byDistance(land.shore(player)).map((site) => {
      const [x, y] = [land.x(site.tile), land.y(site.tile)];
      /** @type {Record<string, number>} */
      const near = {};
      for (const unit of structures) {
        if (land.within(unit.tile(), site.tile, LANDING_REACH)) near[unit.type()] = (near[unit.type()] ?? 0) + unit.level();
      }
      return { ...site, structures: near, outlying: !!box && (x < box.min.x || x > box.max.x || y < box.min.y || y > box.max.y) };
    });
    const found = this.firstReachable(sites, query);
    if (found[0]?.outlying) found.push(...this.firstReachable(sites.filter((site) => !site.outlying), query));
    // A Defense Post is destroyed, and any other structure changes hands.
    const prize = (/** @type {Landing} */ site) => Object.entries(site.structures ?? {}).reduce((sum, [type, n]) => sum + (type === "Defense Post" ? 0 : n), 0);
    const richer = sites.filter((site) => found.length > 0 && found.every((other) => prize(site) > prize(other) && land.distance(site.tile, other.tile) >= RETRY_GAP));
    return [...found, ...this.firstReachable(richer.sort((a, b) => prize(b) - prize(a)), query)];
  }

  /**
   * Landing sites on empty land that the agent does not border: the largest piece first, and on each the nearest.
   * @param {Piece[]} pieces
   * @param {number} minTiles
   */
  emptyShores(pieces, minTiles) {
    if (this.shores.pieces !== pieces || this.shores.minTiles !== minTiles) {
      const overseas = pieces.filter((piece) => !piece.reachable && piece.tiles >= minTiles).sort((a, b) => b.tiles - a.tiles);
      const sites = overseas.slice(0, COAST_SAMPLE).flatMap(({ shore, tiles }, rank) => {
        const sample = Sea.sample(shore, Math.ceil(COAST_SAMPLE / (rank + 1)));
        return this.byDistance(sample).map((site) => ({ ...site, tiles }));
      });
      this.shores = { pieces, minTiles, sites };
    }
    return this.shores.sites;
  }

  /**
   * @param {Landing[]} sites
   * @param {LandingQuery} query
   * @returns {Landing[]} The first that a boat reaches, or none.
   */
  firstReachable(sites, { tries = 1, minDistance = 0 }) {
    /** @type {number[]} */
    const failed = [];
    for (const site of sites) {
      if (site.distance < minDistance || this.land.nearest(site.tile, failed).distance < RETRY_GAP) continue;
      if (this.reaches(site.tile)) return [site];
      if (failed.push(site.tile) >= tries) break;
    }
    return [];
  }

  /**
   * A coast's tiles that share a sea with the agent's, nearest first.
   * @param {number[]} coast
   * @returns {Landing[]}
   */
  byDistance(coast) {
    const seas = this.ownCoasts();
    return Sea.sample(coast, COAST_SAMPLE)
      .map((tile) => ({ tile, distance: this.land.nearest(tile, seas.get(this.game.getWaterComponent(tile)) ?? []).distance }))
      .filter((site) => site.distance < Infinity)
      .sort((a, b) => a.distance - b.distance);
  }

  /** A sample of the agent's shore, by the sea that it lies on. */
  ownCoasts() {
    const { shore } = this.land.border();
    if (this.coasts.shore !== shore) {
      const seas = Map.groupBy(Sea.sample(shore, COAST_SAMPLE), (tile) => this.game.getWaterComponent(tile));
      seas.delete(null);
      this.coasts = { shore, seas };
    }
    return this.coasts.seas;
  }

  /**
   * The published rules' landing site. Both coasts are put in order of column,
   * and whichever lags steps on, so only some pairs are ever compared.
   * @param {number[]} coast
   * @returns {Landing[]}
   */
  sweep(coast) {
    const { land } = this;
    const ours = this.byColumn(land.border().shore);
    const theirs = this.byColumn(coast);
    const best = { tile: -1, distance: Infinity };
    for (let a = 0, b = 0; a < ours.length && b < theirs.length; ) {
      const distance = land.distance(ours[a], theirs[b]);
      if (distance < best.distance) {
        best.tile = theirs[b];
        best.distance = distance;
      }
      const oursLag = b === theirs.length - 1 || land.x(ours[a]) < land.x(theirs[b]);
      if (oursLag && a < ours.length - 1) a++;
      else b++;
    }
    return best.tile < 0 ? [] : [best];
  }

  /** A stable counting sort by x. @param {number[]} tiles */
  byColumn(tiles) {
    const { land } = this;
    const next = new Int32Array(land.width + 1);
    for (const tile of tiles) next[land.x(tile) + 1]++;
    for (let x = 1; x < next.length; x++) next[x] += next[x - 1];
    const sorted = new Int32Array(tiles.length);
    for (const tile of tiles) sorted[next[land.x(tile)]++] = tile;
    return sorted;
  }

  /** @param {number} tile */
  waterBeside(tile) {
    return this.land.neighbours(tile).find((neighbour) => this.land.isWater(neighbour));
  }

  /** The water beside the agent's oldest port, if a warship can be built there. */
  dock() {
    const [port] = this.me.units("Port").toSorted((a, b) => a.id() - b.id());
    const tile = port && this.waterBeside(port.tile());
    return tile !== undefined && this.me.canBuild("Warship", tile) !== false ? tile : undefined;
  }

  /**
   * Water off a player's coast, and the nearest warship that shares its sea and patrols elsewhere.
   * @param {string} id
   */
  station(id) {
    const { game, land } = this;
    const waters = Sea.sample(land.shore(game.player(id)), COAST_SAMPLE).flatMap((tile) => this.waterBeside(tile) ?? []);
    const seas = Map.groupBy(waters, (tile) => game.getWaterComponent(tile));
    seas.delete(null);
    return this.me
      .units("Warship")
      .filter((ship) => land.nearest(ship.warshipState().patrolTile ?? ship.tile(), waters).distance >= RETRY_GAP)
      .map((ship) => ({ ship: ship.id(), ...land.nearest(ship.tile(), seas.get(game.getWaterComponent(ship.tile())) ?? []) }))
      .filter((station) => station.distance < Infinity)
      .sort((a, b) => a.distance - b.distance)[0];
  }
}
