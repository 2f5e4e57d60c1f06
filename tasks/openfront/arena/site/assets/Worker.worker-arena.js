// The arena's engine. Like OpenFront's, it is a module that makes a worker from a blob.

export default function GameWorker() {
  return new Worker(URL.createObjectURL(new Blob([`(${engine})()`], { type: "text/javascript" })));
}

function engine() {
  const NAMES = ["Alder", "Birch", "Cedar", "Damson", "Elm"];
  const CITY_GAP = 15;
  const WAGES = 100;
  const NOBODY = { id: () => null, smallID: () => 0 };
  const [no, none] = [() => false, () => []];

  /** @typedef {{type: string, [field: string]: any}} Intent */

  /**
   * @param {{gameID: string, config: any, players: {username: string, clientID: string}[]}} start
   * @param {{width: number, height: number}} size
   * @param {Uint8Array} terrain
   */
  function createRunner({ gameID, config, players: humans }, { width, height }, terrain) {
    const owners = new Uint16Array(terrain.length);
    const land = [...terrain.keys()].filter((tile) => terrain[tile]);
    const around = (/** @type {number} */ t) => [t - width, t - 1, t + 1, t + width];
    const gap = (/** @type {number} */ a, /** @type {number} */ b) =>
      Math.abs((a % width) - (b % width)) + Math.abs(Math.floor(a / width) - Math.floor(b / width));
    /** What changes lies where a checkpoint finds it, as in OpenFront's engine. */
    const now = {
      seed: [...gameID].reduce((sum, c) => (sum * 31 + c.charCodeAt(0)) % 2147483646, 0) + 1,
      tick: 0,
      attackCount: 0,
      winner: /** @type {Side | null} */ (null),
      armies: /** @type {Army[]} */ ([]),
      pieces: /** @type {Piece[]} */ ([]),
    };
    const random = (/** @type {number} */ n) => (now.seed = (now.seed * 48271) % 2147483647) % n;
    /** @type {number[]} */
    const changes = [];

    class Side {
      /** @param {number} number @param {string} name */
      constructor(number, name) {
        this.smallID = () => number;
        this.id = () => `arena${String(number).padStart(3, "0")}`;
        this.name = () => name;
        this.type = () => (number <= humans.length ? "HUMAN" : "NATION");
      }
      men = 25_000;
      money = config.startingGold ?? 0;
      tiles = 0;
      sent = 0;
      /** @type {number | undefined} */
      home = undefined;
      /** @type {Set<number>} */
      border = new Set();
      /** @type {{target: Side, createdAt: number, isTemporary: boolean}[]} */
      embargoes = [];
      isAlive = () => this.tiles > 0;
      numTilesOwned = () => this.tiles;
      troops = () => this.men;
      gold = () => this.money;
      spawnTile = () => this.home;
      borderTiles = () => this.border;
      getEmbargoes = () => this.embargoes;
      units = (/** @type {string[]} */ ...types) => now.pieces.filter((p) => p.side === this && (types.length === 0 || types.includes(p.type())));
      incomingAttacks = () => now.armies.filter((army) => army.target() === this);
      outgoingAttacks = () => now.armies.filter((army) => army.attacker() === this);
      cities = () => this.units("City").reduce((sum, city) => sum + city.rank, 0);
      capacity = () => 100_000 + 25 * this.tiles + 100_000 * this.cities();
      growth = () => (100 + this.men / 150) * (1 - this.men / this.capacity());
      price = (/** @type {string} */ type) => (type === "City" ? 50_000 * (1 + this.cities()) : 1e12);
      canUpgradeUnit = (/** @type {Piece} */ piece) => piece.type() === "City" && this.money >= this.price("City");
      /** @param {string} type @param {number} tile */
      canBuild(type, tile) {
        const mine = owners[tile] === this.smallID();
        if (type === "Transport") {
          const shore = [...this.border].filter((t) => terrain[t] & 0x40).sort((a, b) => gap(a, tile) - gap(b, tile));
          return (!mine && terrain[tile] > 0 && this.units(type).length < 3 && shore[0]) || false;
        }
        return mine && this.money >= this.price(type) && now.pieces.every((p) => p.type() !== "City" || gap(p.at, tile) >= CITY_GAP) && tile;
      }
      bestTransportShipSpawn = (/** @type {number} */ tile) => this.canBuild("Transport", tile);
      // The arena has no diplomacy but embargoes, which do nothing.
      canAttackPlayer = () => true;
      relation = () => 2;
      isTraitor = no;
      betrayals = () => 0;
      isImmune = no;
      hasEmbargoAgainst = (/** @type {Side} */ other) => this.embargoes.some((embargo) => embargo.target === other);
      canDonateTroops = no;
      canSendAllianceRequest = no;
      allianceInfo = () => null;
      allies = none;
      incomingAllianceRequests = none;
      outgoingAllianceRequests = none;
      pastOutgoingAllianceRequests = /** @type {never[]} */ ([]);
    }

    class Army {
      /** @param {Side} side @param {Side | typeof NOBODY} target @param {number} men @param {number | null} source */
      constructor(side, target, men, source) {
        const id = `army${++now.attackCount}`;
        this.men = men;
        this.id = () => id;
        this.attacker = () => side;
        this.target = () => target;
        this.sourceTile = () => source;
        side.sent += men;
      }
      /** The tick at which a retreat gets home. */
      homeAt = 0;
      troops = () => this.men;
      retreating = () => this.homeAt > 0;
      /** Takes a ring of tiles, and reports whether the attack goes on. */
      advance() {
        const [side, target] = [this.attacker(), this.target()];
        if (this.homeAt ? now.tick < this.homeAt : now.tick % 4 !== 0) return true;
        const ring = this.homeAt ? [] : new Set([...side.border].flatMap(around).filter((t) => terrain[t] && owners[t] === target.smallID()));
        const defence = target instanceof Side ? Math.floor(target.men / Math.max(1, target.tiles)) : 0;
        let taken = 0;
        for (const tile of ring) {
          if (this.men < 20 + 2 * defence) break;
          this.men -= 20 + 2 * defence;
          if (target instanceof Side) target.men -= defence;
          conquer(side, tile);
          taken++;
        }
        if (taken === 0) side.men += this.men;
        return taken > 0;
      }
    }

    class Piece {
      /** @param {Side} side @param {string} type @param {number} at @param {number} [goal] */
      constructor(side, type, at, goal, men = 0) {
        const id = game._nextUnitID++;
        this.side = side;
        this.at = at;
        this.goal = goal;
        this.men = men;
        this.id = () => id;
        this.type = () => type;
      }
      rank = 1;
      isRetreating = false;
      owner = () => this.side;
      tile = () => this.at;
      level = () => this.rank;
      troops = () => this.men;
      targetTile = () => this.goal;
      isActive = () => now.pieces.includes(this);
      transportShipState = () => this;
      isUnderConstruction = no;
      reachedTarget = no;
      wasDestroyedByEnemy = no;
      /** Sails a ship a tile, or passes a city to whoever holds its ground. Reports whether the piece stays. */
      advance() {
        const { goal, side } = this;
        if (goal === undefined) this.side = sides[owners[this.at] - 1];
        else if (this.at !== goal) [this.at] = around(this.at).sort((a, b) => gap(a, goal) - gap(b, goal));
        else {
          const target = game.owner(goal);
          if (target === side || this.isRetreating) side.men += this.men;
          else {
            conquer(side, goal);
            now.armies.push(new Army(side, target, this.men, goal));
          }
          return false;
        }
        return true;
      }
    }

    const sides = [...humans.map((human) => human.username), ...NAMES.slice(0, config.nations)].map((name, i) => new Side(i + 1, name));

    /** @param {Side} side @param {number} tile */
    function conquer(side, tile) {
      const loser = sides[owners[tile] - 1];
      if (loser?.border.delete(tile) !== undefined) loser.tiles--;
      side.tiles++;
      changes.push(tile, (owners[tile] = side.smallID()));
      for (const t of [tile, ...around(tile)]) {
        sides[owners[t] - 1]?.border[around(t).some((n) => owners[n] !== owners[t]) ? "add" : "delete"](t);
      }
    }

    /** @param {Side} side @param {number} wanted */
    function muster(side, wanted) {
      const men = Math.min(side.men, Math.floor(wanted));
      side.men -= men;
      return men;
    }

    /** @type {Record<string, (side: Side, intent: Intent) => unknown>} */
    const orders = {
      spawn: (side, { tile }) => land.filter((t) => gap(t, (side.home = tile)) <= 4).forEach((t) => conquer(side, t)),
      attack(side, { targetID, troops }) {
        const army = new Army(side, sides.find((s) => s.id() === targetID) ?? NOBODY, muster(side, troops), null);
        const merged = side.outgoingAttacks().filter((other) => other.target() === army.target());
        for (const other of merged) army.men += other.men;
        now.armies = [...now.armies.filter((other) => !merged.includes(other)), army];
      },
      cancel_attack: (side, { attackID }) => side.outgoingAttacks().forEach((army) => army.id() === attackID && (army.homeAt = now.tick + 20)),
      boat(side, { dst, troops }) {
        const from = side.canBuild("Transport", dst);
        if (from !== false) now.pieces.push(new Piece(side, "Transport", from, dst, muster(side, troops)));
      },
      cancel_boat: (side, { unitID }) => Object.assign(game.unit(unitID) ?? {}, { isRetreating: true, goal: side.home }),
      build_unit(side, { unit, tile }) {
        if (side.canBuild(unit, tile) === false) return;
        side.money -= side.price(unit);
        now.pieces.push(new Piece(side, unit, tile));
      },
      upgrade_structure(side, { unitId }) {
        const city = game.unit(unitId);
        if (city?.side !== side || !side.canUpgradeUnit(city)) return;
        side.money -= side.price("City");
        city.rank++;
      },
      embargo(side, { targetID, action }) {
        side.embargoes = side.embargoes.filter((embargo) => embargo.target.id() !== targetID);
        if (action === "start") side.embargoes.push({ target: game.player(targetID), createdAt: now.tick, isTemporary: false });
      },
    };

    /** A rival expands while it can, then turns on a neighbour. @param {Side} side @returns {Intent[]} */
    function think(side) {
      if (now.tick === 1) {
        const away = (/** @type {number} */ room) => land.filter((t) => sides.every((other) => other.home === undefined || gap(t, other.home) > room));
        const free = [50, 25, 10].map(away).find((tiles) => tiles.length > 0) ?? land;
        return [{ type: "spawn", tile: free[random(free.length)] }];
      }
      if ((now.tick + 30 * side.smallID()) % 250 !== 0) return [];
      const next = [...side.border].flatMap(around).filter((t) => terrain[t] && owners[t] !== side.smallID());
      const tile = next.find((t) => owners[t] === 0) ?? next[random(next.length || 1)];
      return tile ? [{ type: "attack", targetID: game.owner(tile).id(), troops: side.men / 6 }] : [];
    }

    const game = {
      now,
      sides,
      _nextUnitID: 1,
      ticks: () => now.tick,
      width: () => width,
      height: () => height,
      numLandTiles: () => land.length,
      numTilesWithFallout: () => 0,
      map: () => ({ terrain }),
      tileStateBuffer: () => owners,
      getWaterComponent: () => 0,
      miniMap: () => null,
      miniWaterGraph: () => null,
      miniWaterHPA: () => null,
      getWinner: () => now.winner,
      allPlayers: () => sides,
      player: (/** @type {string} */ id) => sides[Number(id.slice(-3)) - 1],
      playerBySmallID: (/** @type {number} */ number) => sides[number - 1],
      owner: (/** @type {number} */ tile) => /** @type {Side | typeof NOBODY} */ (sides[owners[tile] - 1] ?? NOBODY),
      unit: (/** @type {number} */ id) => now.pieces.find((piece) => piece.id() === id),
      units: (/** @type {string} */ type) => now.pieces.filter((piece) => piece.type() === type),
      unitInfo: (/** @type {string} */ type) => ({ cost: (/** @type {unknown} */ _, /** @type {Side} */ side) => side.price(type) }),
      stats: () => ({ getPlayerStats: (/** @type {Side} */ side) => ({ attacks: [side.sent] }) }),
      config: () => ({
        maxTroops: (/** @type {Side} */ s) => s.capacity(),
        troopIncreaseRate: (/** @type {Side} */ s) => s.growth(),
        goldAdditionRate: () => WAGES,
      }),
    };

    const runner = {
      game,
      /** @type {{intents: Intent[]}[]} */
      turns: [],
      execManager: { createExecs: (/** @type {{intents: Intent[]}} */ turn) => turn.intents },
      callBack: (/** @type {object} */ update) => void update,
      addTurn: (/** @type {{intents: Intent[]}} */ turn) => runner.turns.push(turn),
      executeNextTick() {
        now.armies = now.armies.filter((army) => army.advance());
        now.pieces = now.pieces.filter((piece) => piece.advance());
        const pay = (/** @type {Side} */ side) => {
          side.men += Math.floor(side.growth());
          side.money += WAGES;
        };
        sides.slice(0, humans.length).forEach(pay);
        for (const intent of runner.execManager.createExecs(runner.turns[now.tick])) {
          orders[intent.type]?.(sides[humans.findIndex((human) => human.clientID === intent.clientID)], intent);
        }
        for (const side of sides.slice(humans.length)) {
          pay(side);
          for (const intent of think(side)) orders[intent.type]?.(side, intent);
        }
        const hash = sides.reduce((sum, side) => sum + side.smallID() * 7919 * (side.men + side.tiles), now.pieces.length);
        const leader = sides.reduce((a, b) => (b.tiles > a.tiles ? b : a));
        if (now.tick % 10 === 0 && (leader.tiles > 0.8 * land.length || now.tick > config.maxTimerValue * 600)) now.winner ??= leader;
        runner.callBack({
          updates: { 0: now.tick % 10 === 0 ? [{ tick: now.tick, hash }] : [] },
          tick: ++now.tick,
          packedTileUpdates: Uint32Array.from(changes.splice(0)),
          players: sides.map((s) => ({ id: s.id(), name: s.name(), tiles: s.tiles, troops: s.men, gold: s.money })),
          units: now.pieces.map((piece) => piece.at),
        });
      },
    };
    return runner;
  }

  const load = async (/** @type {any} */ start) => {
    const manifest = await (await fetch("/maps/practice/manifest.json")).json();
    return createRunner(start, manifest.map, new Uint8Array(await (await fetch("/maps/practice/map.bin")).arrayBuffer()));
  };
  addEventListener("message", ({ data }) => {
    if (data.type === "init") void load(data.gameStartInfo).then(() => postMessage({ type: "initialized" }));
  });
}
