// Geometry for one seat: who owns what, and what touches its agent. Reads only.
/* exported Land */

const OWNER_BITS = 0xfff;
const LAND_BIT = 0x80;
const SHORE_BITS = 0xc0;

class Land {
  /**
   * @param {Game} game
   * @param {Player} me
   * @param {number} impassable The terrain byte of land that nobody can own, or 0.
   */
  constructor(game, me, impassable) {
    this.game = game;
    this.me = me;
    this.width = game.width();
    this.height = game.height();
    this.terrain = game.map().terrain;
    this.impassable = impassable;
    this.state = game.tileStateBuffer();
    this.ownedInRow = new Int32Array(this.height);
    /** Tiles that the agent has taken, by the number of their last owner, and lost, by that of their next. */
    this.gained = new Int32Array(OWNER_BITS + 1);
    this.lost = new Int32Array(OWNER_BITS + 1);
    /** @type {ReturnType<Land["survey"]> | undefined} */
    this.surveyed = undefined;
  }

  /**
   * @param {Land[]} seats The seats are the first players, in their order.
   * @param {Uint16Array} lastOwner The engine reports only a tile's new owner.
   * @param {Uint32Array} changes Pairs of a tile and its new state.
   */
  static follow(seats, lastOwner, changes) {
    const { width } = seats[0];
    for (let i = 0; i < changes.length; i += 2) {
      const tile = changes[i];
      const was = lastOwner[tile];
      const now = changes[i + 1] & OWNER_BITS;
      if (was === now) continue;
      lastOwner[tile] = now;
      if (now > 0 && now <= seats.length) {
        seats[now - 1].gained[was]++;
        seats[now - 1].ownedInRow[(tile / width) | 0]++;
      }
      if (was > 0 && was <= seats.length) {
        seats[was - 1].lost[now]++;
        seats[was - 1].ownedInRow[(tile / width) | 0]--;
      }
    }
    for (const seat of seats) seat.surveyed = undefined;
  }

  /** Counts of tiles by a player's number, as counts by ID. Nobody's is "". @param {Int32Array} counts */
  byID(counts) {
    /** @type {Record<string, number>} */
    const named = { "": counts[0] };
    for (const player of this.game.allPlayers()) {
      if (counts[player.smallID()] > 0) named[player.id()] = counts[player.smallID()];
    }
    return named;
  }

  /** @param {number} tile @returns {number} The owner's number, 0 for nobody. */
  owner(tile) {
    return this.state[tile] & OWNER_BITS;
  }

  /** Whether a tile can be owned. @param {number} tile */
  isLand(tile) {
    const terrain = this.terrain[tile];
    return (terrain & LAND_BIT) !== 0 && terrain !== this.impassable;
  }

  /** @param {number} tile */
  isWater(tile) {
    return (this.terrain[tile] & LAND_BIT) === 0;
  }

  /** @param {number} tile */
  isShore(tile) {
    return (this.terrain[tile] & SHORE_BITS) === SHORE_BITS;
  }

  /** @param {number} tile */
  x(tile) {
    return tile % this.width;
  }

  /** @param {number} tile */
  y(tile) {
    return (tile / this.width) | 0;
  }

  /** @param {number} x @param {number} y */
  tile(x, y) {
    return Math.round(y) * this.width + Math.round(x);
  }

  /** Manhattan distance. @param {number} a @param {number} b */
  distance(a, b) {
    return Math.abs(this.x(a) - this.x(b)) + Math.abs(this.y(a) - this.y(b));
  }

  /** Whether two tiles are at most a range apart, in a straight line. @param {number} a @param {number} b @param {number} range */
  within(a, b, range) {
    return (this.x(a) - this.x(b)) ** 2 + (this.y(a) - this.y(b)) ** 2 <= range ** 2;
  }

  /** The share of the front with a rival that one side's finished Defense Posts cover. @param {Player} rival @param {Player} side */
  fortified(rival, side) {
    const posts = side.units("Defense Post").filter((post) => !post.isUnderConstruction());
    const front = this.border().fronts.get(rival.smallID());
    if (!front || posts.length === 0) return 0;
    const range = this.game.config().defensePostRange();
    return front.filter((tile) => posts.some((post) => this.within(tile, post.tile(), range))).length / front.length;
  }

  /**
   * The nearest of some tiles, the first on ties.
   * @param {number} from
   * @param {number[]} tiles
   */
  nearest(from, tiles) {
    const { width } = this;
    const [x, y] = [this.x(from), this.y(from)];
    let distance = Infinity;
    let tile = -1;
    for (let i = 0; i < tiles.length; i++) {
      const candidate = tiles[i];
      const row = (candidate / width) | 0;
      const d = Math.abs(row - y) + Math.abs(candidate - row * width - x);
      if (d < distance) {
        distance = d;
        tile = candidate;
      }
    }
    return { tile, distance };
  }

  /**
   * A tile's neighbours, lowest first. At the map's edge the tile stands in for the missing one.
   * @param {number} tile
   * @param {number[]} [out]
   */
  neighbours(tile, out = [0, 0, 0, 0]) {
    const { width } = this;
    const x = tile % width;
    out[0] = tile >= width ? tile - width : tile;
    out[1] = x > 0 ? tile - 1 : tile;
    out[2] = x < width - 1 ? tile + 1 : tile;
    out[3] = tile + width < this.state.length ? tile + width : tile;
    return out;
  }

  /** A player's shore, in the engine's order. @param {Player} player */
  shore(player) {
    const tiles = [];
    for (const tile of player.borderTiles()) if (this.isShore(tile)) tiles.push(tile);
    return tiles;
  }

  /** The agent's border at this tick. */
  border() {
    return (this.surveyed ??= this.survey());
  }

  /** Sorts the agent's border by what it touches. */
  survey() {
    const mine = this.me.smallID();
    /** @type {number[]} */
    const shore = [];
    /** Empty tiles next to the agent. @type {number[]} */
    const empty = [];
    /** The agent's tiles next to each player, by that player's number. @type {Map<number, number[]>} */
    const fronts = new Map();
    const around = [0, 0, 0, 0];
    for (const tile of this.me.borderTiles()) {
      if (this.isShore(tile)) shore.push(tile);
      this.neighbours(tile, around);
      for (let i = 0; i < 4; i++) {
        const owner = this.owner(around[i]);
        if (owner === 0) {
          if (this.isLand(around[i])) empty.push(around[i]);
        } else if (owner !== mine) {
          const front = fronts.get(owner);
          if (!front) fronts.set(owner, [tile]);
          else if (front.at(-1) !== tile) front.push(tile);
        }
      }
    }
    return { shore, empty, fronts };
  }

  /** The numbers of the players that touch one, lowest first. @param {Player} player */
  touching(player) {
    const own = player.smallID();
    const owners = new Set();
    const around = [0, 0, 0, 0];
    for (const tile of player.borderTiles()) {
      this.neighbours(tile, around);
      for (let i = 0; i < 4; i++) {
        const owner = this.owner(around[i]);
        if (owner !== 0 && owner !== own) owners.add(owner);
      }
    }
    return [...owners].sort((a, b) => a - b);
  }

  /** The agent's tile of this rank by number, from 0. @param {number} rank */
  ownedAt(rank) {
    const mine = this.me.smallID();
    let row = 0;
    while (rank >= this.ownedInRow[row]) rank -= this.ownedInRow[row++];
    let tile = row * this.width;
    while (tile < this.state.length && (this.owner(tile) !== mine || rank-- > 0)) tile++;
    return tile;
  }

  /** The middle of a player's largest piece of land. @param {Player} player */
  center(player) {
    const box = player.largestClusterBoundingBox;
    return box ? this.tile((box.min.x + box.max.x) >> 1, (box.min.y + box.max.y) >> 1) : (player.spawnTile() ?? 0);
  }

  /**
   * At most `limit` of the items, evenly spread.
   * @template T
   * @param {T[]} items
   * @param {number} limit
   */
  static sample(items, limit) {
    if (items.length <= limit) return items;
    return Array.from({ length: limit }, (_, i) => items[Math.floor((i * items.length) / limit)]);
  }
}
