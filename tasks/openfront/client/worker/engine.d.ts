/// <reference path="../../release/worker/release.d.ts" />
// The part of OpenFront's engine that ofb relies on. The practice arena has the same shape.

interface Owner {
  id(): string | null;
  smallID(): number;
}

interface Player extends Owner {
  id(): string;
  name(): string;
  type(): string;
  isAlive(): boolean;
  isTraitor(): boolean;
  betrayals(): number;
  isImmune(): boolean;
  numTilesOwned(): number;
  troops(): number;
  gold(): bigint;
  spawnTile(): number | undefined;
  largestClusterBoundingBox?: { min: { x: number; y: number }; max: { x: number; y: number } } | null;
  borderTiles(): ReadonlySet<number>;
  units(type?: string): Unit[];
  incomingAttacks(): Attack[];
  outgoingAttacks(): Attack[];
  relation(other: Player): number;
  allies(): Player[];
  allianceInfo(other: Player): { expiresAt: number; myPlayerAgreedToExtend: boolean; otherAgreedToExtend: boolean; canExtend: boolean } | null;
  incomingAllianceRequests(): AllianceRequest[];
  outgoingAllianceRequests(): AllianceRequest[];
  pastOutgoingAllianceRequests: AllianceRequest[];
  getEmbargoes(): { target: Player; createdAt: number; isTemporary: boolean }[];
  hasEmbargoAgainst(other: Player): boolean;
  canDonateTroops(other: Player): boolean;
  canAttackPlayer(other: Player): boolean;
  canSendAllianceRequest(other: Player): boolean;
  bestTransportShipSpawn(shore: number): number | false;
  canBuild(type: string, tile: number): number | false;
  canUpgradeUnit(unit: Unit): boolean;
}

interface Attack {
  id(): string;
  attacker(): Player;
  target(): Owner;
  troops(): number;
  sourceTile(): number | null;
  retreating(): boolean;
}

interface Unit {
  id(): number;
  type(): string;
  owner(): Player;
  tile(): number;
  level(): number;
  troops(): number;
  targetTile(): number | undefined;
  isActive(): boolean;
  isUnderConstruction(): boolean;
  reachedTarget(): boolean;
  wasDestroyedByEnemy(): boolean;
  destroyer(): Player | undefined;
  transportShipState(): { isRetreating: boolean };
  warshipState(): { patrolTile?: number };
}

interface AllianceRequest {
  createdAt(): number;
  requestor(): Player;
  recipient(): Player;
  status(): string;
}

interface Game {
  _nextUnitID: number;
  ticks(): number;
  width(): number;
  height(): number;
  numLandTiles(): number;
  numTilesWithFallout(): number;
  map(): { terrain: Uint8Array };
  miniMap(): { ref(x: number, y: number): number; x(tile: number): number; y(tile: number): number; neighbors(tile: number): number[]; isWater(tile: number): boolean };
  miniWaterGraph(): object | null;
  miniWaterHPA(): { findPath(from: number[], to: number): number[] | null } | null;
  tileStateBuffer(): Uint16Array;
  getWaterComponent(tile: number): number | null;
  allPlayers(): Player[];
  nations(): { spawnCell?: { x: number; y: number } }[];
  player(id: string): Player;
  playerBySmallID(number: number): Player;
  owner(tile: number): Owner;
  unit(id: number): Unit | undefined;
  units(type: string): Unit[];
  unitInfo(type: string): { cost(game: Game, player: Player): bigint };
  getWinner(): Player | null;
  stats(): { getPlayerStats(player: Player): { attacks?: bigint[]; gold?: bigint[]; finalTiles?: bigint } | undefined };
  config(): {
    maxTroops(player: Player): number;
    troopIncreaseRate(player: Player): number;
    goldAdditionRate(player: Player): bigint;
    defensePostRange(): number;
    warshipTargettingRange(): number;
    samRange(level: number): number;
    radiusPortSpawn(): number;
    nukeMagnitudes(type: string): { outer: number };
  };
}

interface Intent {
  type: string;
  clientID?: string;
  [field: string]: any;
}

interface Turn {
  turnNumber: number;
  intents: Intent[];
}

/** One of the game's updates. Each type has fields of its own. */
type Update = Record<string, any>;

/** What the runner reports after a tick. `updates` has a list for each type of update. */
interface TickUpdate {
  tick: number;
  updates: Record<number, Update[]>;
  /** Pairs of a tile and its new state. */
  packedTileUpdates: Uint32Array;
  /** The routes on which units have set out. */
  packedMotionPlans?: Uint32Array;
}

interface Runner {
  game: Game;
  turns: Turn[];
  addTurn(turn: Turn): void;
  executeNextTick(): boolean;
  callBack(update: TickUpdate | { errMsg: string }): void;
}
