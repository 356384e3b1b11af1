import { HASH_SEED, mix, spread } from "../hash.js";
import type { Arena } from "./arena.js";

/** A form's record. */
export const enum Form {
  Hash,
  Length,
  /** These three are the caller's. */
  Signs,
  Entry,
  UnsureEntry,
  Characters,
}

const MIN_SLOTS = 1 << 10;

/** Gives each distinct form a record, and keeps no string. */
export class FormTable {
  private fetched: i32 = 0;
  private size: i32 = 0;
  /** An open-addressed index of the records. */
  private slots = new Int32Array(MIN_SLOTS);

  constructor(private readonly arena: Arena) {}

  /** Sets `records` from 1 on to those of the forms, and adds the ones that are new. */
  find(units: Uint16Array, bounds: Int32Array, count: i32, records: Int32Array): void {
    for (let token = 0; token < count; token++) {
      let hash = HASH_SEED;
      for (let at = bounds[2 * token], end = bounds[2 * token + 1]; at < end; at++)
        hash = mix(hash, units[at]);
      records[token + 1] = hash;
    }
    const { slots, arena } = this;
    const mask = slots.length - 1;
    let sum = 0;
    for (let token = 1; token <= count; token++) sum ^= arena.fetch(slots[spread(records[token]) & mask]);
    this.fetched ^= sum;
    for (let token = 0; token < count; token++)
      records[token + 1] = this.recordOf(records[token + 1], units, bounds[2 * token], bounds[2 * token + 1]);
  }

  private recordOf(hash: i32, units: Uint16Array, start: i32, end: i32): i32 {
    const { slots } = this;
    const { ints, characters } = this.arena;
    let slot = spread(hash);
    for (; slots[(slot &= slots.length - 1)] !== 0; slot++) {
      const form = slots[slot];
      if (ints[form + Form.Hash] !== hash || ints[form + Form.Length] !== end - start) continue;
      const shift = 2 * (form + Form.Characters) - start;
      let at = start;
      while (at < end && characters[shift + at] === units[at]) at++;
      if (at === end) return form;
    }
    return this.add(slot, hash, units, start, end);
  }

  private add(slot: i32, hash: i32, units: Uint16Array, start: i32, end: i32): i32 {
    const form = (this.slots[slot] = this.arena.add(Form.Characters + ((end - start + 1) >> 1)));
    const { ints, characters } = this.arena;
    ints[form + Form.Hash] = hash;
    ints[form + Form.Length] = end - start;
    for (let at = start; at < end; at++) characters[2 * (form + Form.Characters) + at - start] = units[at];
    if (2 * ++this.size > this.slots.length) this.grow();
    return form;
  }

  private grow(): void {
    const { slots: old, arena } = this;
    const slots = (this.slots = new Int32Array(8 * old.length));
    for (let from = 0; from < old.length; from++) {
      if (old[from] === 0) continue;
      let slot = spread(arena.ints[old[from] + Form.Hash]);
      while (slots[(slot &= slots.length - 1)] !== 0) slot++;
      slots[slot] = old[from];
    }
  }
}
