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
  isImmune(): boolean;
  numTilesOwned(): number;
  troops(): number;
  gold(): bigint;
  spawnTile(): number | undefined;
  largestClusterBoundingBox?: { min: { x: number; y: number }; max: { x: number; y: number } } | null;
  borderTiles(): ReadonlySet<number>;
  units(...types: string[]): Unit[];
  incomingAttacks(): Attack[];
  outgoingAttacks(): Attack[];
  relation(other: Player): number;
  allies(): Player[];
  allianceInfo(other: Player): { expiresAt: number; myPlayerAgreedToExtend: boolean; canExtend: boolean } | null;
  incomingAllianceRequests(): AllianceRequest[];
  outgoingAllianceRequests(): AllianceRequest[];
  pastOutgoingAllianceRequests: AllianceRequest[];
  getEmbargoes(): { target: Player; createdAt: number; isTemporary: boolean }[];
  canAttackPlayer(other: Player): boolean;
  canSendAllianceRequest(other: Player): boolean;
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
  tileStateBuffer(): Uint16Array;
  getWaterComponent(tile: number): number | null;
  allPlayers(): Player[];
  player(id: string): Player;
  owner(tile: number): Owner;
  unit(id: number): Unit | undefined;
  unitInfo(type: string): { cost(game: Game, player: Player): bigint };
  getWinner(): Player | null;
  stats(): { getPlayerStats(player: Player): { attacks?: bigint[]; finalTiles?: bigint } | undefined };
  config(): {
    maxTroops(player: Player): number;
    troopIncreaseRate(player: Player): number;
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

/** What the runner reports after a tick. `updates` has a list for each type of update. */
interface TickUpdate {
  tick: number;
  updates: Record<number, { tick?: number; hash?: number }[]>;
  /** Pairs of a tile and its new state. */
  packedTileUpdates: Uint32Array;
}

interface Runner {
  game: Game;
  turns: Turn[];
  addTurn(turn: Turn): void;
  executeNextTick(): boolean;
  callBack(update: TickUpdate | { errMsg: string }): void;
}
