/** What differs between releases in the game's page. */
interface PageRelease {
  /** The text of the notice that the client shows in place of a match, if there is one. */
  refusal(): string | undefined;
  /** Reports whether the renderer has any rails to draw, built or previewed. */
  hasRails(pass: RailroadPass): boolean;
}

interface RailroadPass {
  draw(...args: unknown[]): void;
  /** v0.32 */
  cpuRailroadState?: Uint8Array;
  cpuGhostRailState?: Uint8Array;
  /** v0.33 */
  liveRailroadRef?: Uint8Array | null;
  ghostTiles?: Map<number, number>;
}

declare var release: PageRelease;
