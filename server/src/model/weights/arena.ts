import { grown } from "../../hmm/lattice.js";

/** This much can be read past any record. */
const SLACK = 64;

/**
 * Records of numbers, one after another in one buffer. A record is named by its offset in `ints`, and 0 names none.
 * Tagging waits for memory more than it computes, so all that is known of a word lies side by side here, where
 * objects would be scattered over the heap. Adding a record may replace the views.
 */
export class Arena {
  ints = new Int32Array(4096);
  floats = new Float32Array(this.ints.buffer);
  /** Indexed by half the offset. */
  doubles = new Float64Array(this.ints.buffer);
  /** Indexed by twice the offset. */
  characters = new Uint16Array(this.ints.buffer);
  used = 2;

  /** Adds a record of zeros, at an even offset. */
  add(length: number): number {
    const record = this.used;
    this.used += length + (length & 1);
    if (this.used + SLACK > this.ints.length) {
      const { buffer } = (this.ints = grown(this.ints, this.used + SLACK, 4));
      this.floats = new Float32Array(buffer);
      this.doubles = new Float64Array(buffer);
      this.characters = new Uint16Array(buffer);
    }
    return record;
  }

  clear(): void {
    this.ints.fill(0, 0, this.used);
    this.used = 2;
  }
}
