import { HASH_SEED, hashText, spread } from "../counts/words.js";

/**
 * A map from short strings. A `Map` leaves the engine's compiled code to hash each string that was just cut
 * from a text, which takes a third longer than this.
 */
export class TextMap<T extends { text: string }> {
  private items: T[] = [];
  /** Open-addressed pairs of a hash and an item's number + 1, which is 0 in a free slot. */
  private slots = new Int32Array(1024);

  get size(): number {
    return this.items.length;
  }

  get(text: string): T | undefined {
    const { slots } = this;
    const hash = hashOf(text);
    for (let slot = hash << 1; ; slot += 2) {
      const number = slots[(slot &= slots.length - 1) + 1];
      if (number === 0) return undefined;
      if (slots[slot] === hash && this.items[number - 1].text === text) return this.items[number - 1];
    }
  }

  /** The item's text must be new. */
  add(item: T): T {
    this.place(hashOf(item.text), this.items.push(item));
    if (4 * this.size < this.slots.length) return item;
    const old = this.slots;
    this.slots = new Int32Array(4 * old.length);
    for (let slot = 0; slot < old.length; slot += 2)
      if (old[slot + 1] > 0) this.place(old[slot], old[slot + 1]);
    return item;
  }

  clear(): void {
    this.items = [];
    this.slots.fill(0);
  }

  private place(hash: number, number: number): void {
    const { slots } = this;
    let slot = hash << 1;
    while (slots[(slot &= slots.length - 1) + 1] !== 0) slot += 2;
    slots[slot] = hash;
    slots[slot + 1] = number;
  }
}

function hashOf(text: string): number {
  return spread(hashText(HASH_SEED, text));
}
