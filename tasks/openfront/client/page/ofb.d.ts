/// <reference path="../../release/page/release.d.ts" />
// What ofb's page scripts share, and what they use of the client's page.

/** The text of the worker's scripts, which Go puts in scope. */
declare const WORKER_SOURCE: string;

/** The page's own model of the game. */
interface GameView {
  ticks(): number;
  players(): { id(): string; numTilesOwned(): number; troops(): number; gold(): bigint }[];
}

interface Launch {
  start: { gameID: string; players: { clientID: string; username: string }[] };
  /** The module that makes the game's worker. */
  worker: string;
  view: boolean;
  unseen: boolean;
  /** The terrain byte of land that nobody can own, or 0. */
  impassable: number;
}

interface Ofb {
  /** Starts the match through the client's single-player path or, with the view off, in its worker alone. */
  launch(launch: Launch): Promise<void>;
  /** Calls a method in the worker. Calls run in order. */
  call(method: string, arg: unknown): Promise<any>;
  state(wanted: unknown): Promise<unknown>;
  view(): GameView | undefined;
  /** Intents that the page made from input. None reaches the engine unless Go sends it. */
  held: object[];
  /** Animation frames are held back until drawn. request asks the browser for one of its own. */
  frames: { draw(): void; request: typeof requestAnimationFrame };
}

declare var ofb: Ofb;
