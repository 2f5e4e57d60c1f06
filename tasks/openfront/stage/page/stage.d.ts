/// <reference path="../../client/page/ofb.d.ts" />
// What the stage's scripts offer, and what they use of the client's insides.

interface Stage {
  /** Set before the launch, it stops the page's clock. */
  still: boolean;
  advance(ms: number): void;
  /** Brings a still page to rest, and returns the intents that input has caused since the last call. */
  settle(): Promise<object[]>;
  /** Draws the frame for a screenshot, with the overlay hidden, and returns its tick. */
  pose(): Promise<number | undefined>;
  draw(): void;
  /** Draws a frame as the client would by itself, as a yardstick. */
  drawStock(): void;
  overlay: { show(sections: Section[]): void; hide(hidden: boolean): void };
  /** Fills the overlay and, unless the page is still, frames the intents. */
  present(intents: Intent[], sections: Section[]): Promise<void>;
  /** Keeps the engine's updates from the page until play passes them on. */
  hold(on: boolean): void;
  /** Passes held updates on at a pace, for at most so long, and reports whether it has passed them all. */
  play(pace: { ticksPerSecond: number; ms: number }): Promise<boolean>;
}

declare var stage: Stage;

interface Section {
  title: string;
  lines: { text: string; tone: "plain" | "claim" | "good" | "bad" }[];
}

interface Intent {
  targetID?: string | null;
  dst?: number;
  tile?: number;
}

interface Client {
  gameView: {
    updatesSinceLastTick?(): unknown;
    myPlayer(): { borderTiles(): Promise<{ borderTiles: Iterable<number> }> } | null;
    neighbors(tile: number): number[];
    isLand(tile: number): boolean;
    owner(tile: number): { id(): string | null };
    x(tile: number): number;
    y(tile: number): number;
    width(): number;
    height(): number;
  };
  renderer: {
    layers: { localName?: string; tick?(): void }[];
    transformHandler: { target: object | null; override(x: number, y: number, zoom: number): void };
  };
  transport: { localServer: { onMessage(message: { type: string; intent: object }): void } };
}

interface Renderer {
  gl: WebGL2RenderingContext;
  draw?(): void;
  territoryPass: { flushAllDripBuckets(): void };
  railroadPass: RailroadPass;
  namePass: {
    slots: Map<string, unknown>;
    textProgram: { draw(...args: unknown[]): void };
    iconProgram: { maxPlayers: number };
    statusIconProgram: { maxPlayers: number };
  };
}

interface Window {
  navigation: EventTarget;
  __webglView?: {
    renderer: Renderer;
    updateNames(names: unknown, players: unknown, snap: boolean, status: unknown): void;
  };
}
