// Where structures fit. Reads only.
/* global Land */
/* exported Sites */

/** A Defense Post stands this far behind its front: out of the first clash, and well within its range of 30. */
const POST_SETBACK = 10;
/** How many places along a front are tried for a post. */
const POST_TRIES = 5;

/** @typedef {{types: string[], land: number[] | null, border: number[] | null, shore: number[] | null, front?: boolean}} SiteQuery */

class Sites {
  /** @param {Land} land */
  constructor(land) {
    this.land = land;
    this.me = land.me;
  }

  /** @param {SiteQuery} query */
  find(query) {
    const allies = new Set(this.me.allies().map((ally) => ally.smallID()));
    const front = [...this.land.border().fronts].flatMap(([owner, tiles]) => (allies.has(owner) ? [] : tiles));
    const depth = (/** @type {number} */ tile) => (front.length > 0 ? this.land.nearest(tile, front).distance : 0);
    const anchors = this.anchors(query)
      .map((anchor, order) => ({ anchor, order, depth: depth(anchor) }))
      .sort((a, b) => b.depth - a.depth);
    const sites = Object.fromEntries(query.types.map((type) => [type, this.deepest(type, anchors, depth)]));
    if (!query.front || front.length === 0) return { sites };
    const forward = [...this.behindFront(front), ...anchors.map(({ anchor }) => anchor).reverse()];
    return { sites, frontSites: Object.fromEntries(query.types.map((type) => [type, this.firstFit(type, forward, depth)])) };
  }

  /**
   * @param {string} type
   * @param {number[]} anchors
   * @param {(tile: number) => number} depth
   */
  firstFit(type, anchors, depth) {
    for (const anchor of anchors) {
      const tile = (type !== "Port" || this.nearShore(anchor)) && this.me.canBuild(type, anchor);
      if (tile !== false) return { anchor, tile, depth: depth(tile) };
    }
    return undefined;
  }

  /** @param {SiteQuery} query */
  anchors(query) {
    const { land, me } = this;
    const ranked = (/** @type {Iterable<number>} */ tiles, /** @type {number[] | null} */ ranks) => {
      if (!ranks) return [];
      const sorted = new Int32Array([...tiles]).sort();
      return ranks.map((rank) => sorted[rank]);
    };
    const tiles = [
      me.spawnTile() ?? 0,
      ...(query.land ?? []).map((rank) => land.ownedAt(rank)),
      ...ranked(me.borderTiles(), query.border),
      ...ranked(land.border().shore, query.shore),
    ];
    return [...new Set(tiles)].filter((tile) => land.owner(tile) === me.smallID());
  }

  /**
   * Asks the engine about one anchor after another. That is costly, so it stops
   * once no other could give a site as deep as one already found.
   * @param {string} type
   * @param {{anchor: number, order: number, depth: number}[]} anchors Deepest first.
   * @param {(tile: number) => number} depth
   */
  deepest(type, anchors, depth) {
    /** @type {(typeof anchors[number] & {tile: number})[]} */
    const found = [];
    for (const candidate of anchors) {
      const beaten = found.some((site) => (site.depth - candidate.depth || candidate.order - site.order) > 0);
      if (beaten || (type === "Port" && !this.nearShore(candidate.anchor))) continue;
      const tile = this.me.canBuild(type, candidate.anchor);
      if (tile !== false) found.push({ ...candidate, tile, depth: Math.min(candidate.depth, depth(tile)) });
    }
    return found.sort((a, b) => a.order - b.order);
  }

  /** @param {number} tile */
  nearShore(tile) {
    const { land } = this;
    return land.nearest(tile, land.border().shore).distance <= land.game.config().radiusPortSpawn();
  }

  /**
   * A site for a Defense Post behind the front with a player, as near its middle as there is room.
   * @param {string} id
   */
  post(id) {
    const { land } = this;
    return this.firstFit("Defense Post", this.behindFront(land.border().fronts.get(land.game.player(id).smallID()) ?? []), () => 0)?.tile;
  }

  /** A few places a setback behind a front, the nearest to its middle first. @param {number[]} tiles */
  behindFront(tiles) {
    const front = Land.sample(tiles, 4 * POST_TRIES);
    const spread = (/** @type {number} */ tile) => front.reduce((sum, other) => sum + this.land.distance(tile, other), 0);
    const central = front.toSorted((a, b) => spread(a) - spread(b) || a - b);
    return Land.sample(central, POST_TRIES).map((tile) => this.behind(tile, front));
  }

  /**
   * The agent's tile, a setback away from a tile of the front, that lies farthest from that front.
   * @param {number} tile
   * @param {number[]} front
   */
  behind(tile, front) {
    const { land } = this;
    const options = [tile];
    for (let turn = 0; turn < 8; turn++) {
      const x = Math.round(land.x(tile) + POST_SETBACK * Math.cos((turn * Math.PI) / 4));
      const other = land.tile(x, land.y(tile) + POST_SETBACK * Math.sin((turn * Math.PI) / 4));
      if (x >= 0 && x < land.width && land.owner(other) === this.me.smallID()) options.push(other);
    }
    return options.sort((a, b) => land.nearest(b, front).distance - land.nearest(a, front).distance)[0];
  }
}
