import { grown } from "../../hmm/lattice.js";
import { HASH_SEED, mix, spread } from "../counts/words.js";

/** A slot holds a text's hash, its number + 1 (0 in a free slot), and its start and end among the characters. */
const STRIDE = 4;
const MIN_SLOTS = 2 ** 9;

/**
 * Numbers the texts that it is given, from 0. It keeps no string and follows no pointer, and finds a token that was
 * just cut from a file about twice as fast as a Map does.
 */
export class FormTable {
  size = 0;
  /** The length of all the texts. */
  length = 0;
  private slots = new Int32Array(STRIDE * MIN_SLOTS);
  private characters = new Uint16Array(4096);

  /** The text's number. A new text gets the next one. */
  numberOf(text: string): number {
    const { slots, characters } = this;
    const { length } = text;
    let hash = HASH_SEED;
    for (let at = 0; at < length; at++) hash = mix(hash, text.charCodeAt(at));
    for (let slot = STRIDE * spread(hash); ; slot += STRIDE) {
      slot &= slots.length - 1;
      if (slots[slot + 1] === 0) return this.add(slot, hash, text);
      const start = slots[slot + 2];
      if (slots[slot] !== hash || slots[slot + 3] - start !== length) continue;
      let at = 0;
      while (at < length && characters[start + at] === text.charCodeAt(at)) at++;
      if (at === length) return slots[slot + 1] - 1;
    }
  }

  clear(): void {
    this.slots.fill(0);
    this.size = this.length = 0;
  }

  private add(slot: number, hash: number, text: string): number {
    const { slots } = this;
    const start = this.length;
    this.length += text.length;
    if (this.length > this.characters.length) this.characters = grown(this.characters, this.length);
    for (let at = 0; at < text.length; at++) this.characters[start + at] = text.charCodeAt(at);
    slots[slot] = hash;
    slots[slot + 1] = ++this.size;
    slots[slot + 2] = start;
    slots[slot + 3] = this.length;
    if (2 * STRIDE * this.size > slots.length) this.grow();
    return this.size - 1;
  }

  private grow(): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(4 * old.length));
    for (let from = 0; from < old.length; from += STRIDE) {
      if (old[from + 1] === 0) continue;
      let slot = STRIDE * spread(old[from]);
      while (slots[(slot &= slots.length - 1) + 1] !== 0) slot += STRIDE;
      for (let field = 0; field < STRIDE; field++) slots[slot + field] = old[from + field];
    }
  }
}
