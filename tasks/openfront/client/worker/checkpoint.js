// Saves the match and puts it back in place: each object gets its own contents again, so that closures still point at the right things.
/* exported Checkpoints */

/** The fields that never change: the map's tables and its terrain. No scenario lets a nuke make water. */
const FIXED_FIELDS = new Set(["refToX", "refToY", "yToRef", "terrain", "_waterManager"]);
/** Nations have made all their parts by this tick. */
const SETTLED_TICK = 10;

class Checkpoints {
  /**
   * @param {Clock} clock
   * @param {object[]} roots What ofb keeps of the match, beside the engine.
   */
  constructor(clock, roots) {
    this.clock = clock;
    this.roots = [clock.runner, ...roots];
    /** The engine keeps a little in its classes, which are known only by their instances. @type {Set<object>} */
    this.classes = new Set();
    /** @type {Map<number, Copy>} */
    this.saved = new Map();
    this.last = 0;
  }

  /** @returns {number} The checkpoint's ID. */
  save() {
    if (this.clock.runner.game.ticks() < SETTLED_TICK) this.findClasses();
    this.saved.set(++this.last, this.copy());
    return this.last;
  }

  /** @param {number} id */
  restore(id) {
    const copy = this.saved.get(id);
    if (!copy) throw new Error(`there is no checkpoint ${id}`);
    copy.writeBack();
  }

  /** @param {number} id */
  drop(id) {
    this.saved.delete(id);
  }

  /** Looks a few ticks ahead, and comes back. */
  findClasses() {
    const now = this.copy();
    this.clock.race({ turns: null, until: SETTLED_TICK });
    this.copy();
    now.writeBack();
  }

  copy() {
    const { game, turns } = this.clock.runner;
    const copy = new Copy();
    const seen = new Set(/** @type {unknown[]} */ ([turns, game.miniMap(), game.miniWaterHPA(), game.miniWaterGraph()]));
    const queue = [...this.roots, ...this.classes];
    const visit = (/** @type {any} */ value) => {
      // A search clears its scratch space by raising its stamp.
      if (typeof value !== "object" || value === null || seen.has(value) || "stamp" in value) return;
      seen.add(value);
      queue.push(value);
    };
    for (const object of queue) seen.add(object);
    copy.add(turns, () => {}); // a turn never changes
    for (const object of queue) {
      copy.add(object, visit);
      const { constructor } = object;
      if (!constructor || seen.has(constructor)) continue;
      seen.add(constructor);
      if (Object.keys(constructor).length === 0) continue;
      this.classes.add(constructor);
      queue.push(constructor);
    }
    return copy;
  }
}

/** The contents of many objects. */
class Copy {
  /** @type {{object: any, keys: string[], values: unknown[]}[]} */
  objects = [];
  /** @type {{array: unknown[], values: unknown[]}[]} */
  arrays = [];
  /** @type {{set: Set<unknown>, values: unknown[]}[]} */
  sets = [];
  /** @type {{map: Map<unknown, unknown>, keys: unknown[], values: unknown[]}[]} */
  maps = [];
  /** @type {{buffer: Uint8Array, values: Uint8Array}[]} */
  buffers = [];

  /**
   * @param {any} object
   * @param {(value: unknown) => void} visit Is given all that the object holds.
   */
  add(object, visit) {
    /** @type {unknown[]} */
    let values;
    if (ArrayBuffer.isView(object)) {
      const buffer = new Uint8Array(object.buffer, object.byteOffset, object.byteLength);
      this.buffers.push({ buffer, values: buffer.slice() });
      return;
    } else if (Array.isArray(object)) {
      this.arrays.push({ array: object, values: (values = object.slice()) });
    } else if (object instanceof Set) {
      this.sets.push({ set: object, values: (values = [...object]) });
    } else if (object instanceof Map) {
      const keys = [...object.keys()];
      this.maps.push({ map: object, keys, values: (values = [...object.values()]) });
      keys.forEach(visit);
    } else {
      const keys = Object.keys(object);
      this.objects.push({ object, keys, values: (values = Object.values(object)) });
      for (let i = 0; i < keys.length; i++) if (!FIXED_FIELDS.has(keys[i])) visit(values[i]);
      return;
    }
    for (let i = 0; i < values.length; i++) if (typeof values[i] === "object") visit(values[i]);
  }

  /** Writes only what differs, and keeps the order of keys and members: the engine's play depends on it. */
  writeBack() {
    for (const { buffer, values } of this.buffers) buffer.set(values);
    for (const { array, values } of this.arrays) {
      if (array.length > values.length) array.length = values.length;
      for (let i = 0; i < values.length; i++) if (i === array.length || !Object.is(array[i], values[i])) array[i] = values[i];
    }
    for (const { set, values } of this.sets) {
      for (let i = Copy.keepStart(set, values); i < values.length; i++) set.add(values[i]);
    }
    for (const { map, keys, values } of this.maps) {
      Copy.keepStart(map, keys);
      for (let i = 0; i < keys.length; i++) map.set(keys[i], values[i]);
    }
    for (const { object, keys, values } of this.objects) {
      const now = Object.keys(object);
      let same = 0;
      while (same < now.length && now[same] === keys[same]) same++;
      for (let i = now.length - 1; i >= same; i--) delete object[now[i]];
      for (let i = 0; i < keys.length; i++) if (i >= same || !Object.is(object[keys[i]], values[i])) object[keys[i]] = values[i];
    }
  }

  /**
   * Empties a set or a map of all but the keys that it still starts with, and counts those.
   * @param {Set<unknown> | Map<unknown, unknown>} collection
   * @param {unknown[]} keys
   */
  static keepStart(collection, keys) {
    let same = 0;
    const now = collection.keys();
    let next = now.next();
    for (; !next.done && same < keys.length && next.value === keys[same]; next = now.next()) same++;
    if (collection.size - same > same) {
      collection.clear();
      return 0;
    }
    for (; !next.done; next = now.next()) collection.delete(next.value);
    return same;
  }
}
