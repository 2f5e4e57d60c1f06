/** What differs between releases in the engine. */
interface EngineRelease {
  /** A player's units of any of the types, in the engine's order. */
  unitsOf<U extends { type(): string }>(player: { units(): U[] }, types: string[]): U[];
}

declare var release: EngineRelease;
