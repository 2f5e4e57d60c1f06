// What differs between releases in the engine.

/** @type {EngineRelease} */
const api = {
  // v0.33's own units() heeds three types, and drops any more without a word.
  unitsOf: (player, types) => player.units().filter((unit) => types.includes(unit.type())),
};
Object.assign(globalThis, { release: api });
