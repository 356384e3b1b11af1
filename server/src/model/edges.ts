import { grown, type Lattice } from "../hmm/lattice.js";
import { UNTAGGED } from "./counts.js";
import { firstSlot, nextSlot, Pair } from "./pairs.js";
import type { Smoothing } from "./smoothing.js";
import type { Statistics } from "./statistics.js";
import type { Entry, Vocabulary } from "./vocabulary.js";

/** The slots start few, since tuning makes many short-lived models. */
const MIN_SLOTS = 2 ** 9;
const MAX_SLOTS = 2 ** 17;
const MAX_CELLS = 2 ** 21;
/** A slot holds the first nodes of two entries, the second one + 1 so that 0 is a free slot, and their block's offset. */
const STRIDE = 3;

/** Works out the block of edges between two words, and keeps recent blocks, since most pairs of words recur. */
export class Edges {
  private slots = new Int32Array(STRIDE * MIN_SLOTS);
  private mask = MIN_SLOTS - 1;
  private misses = 0;
  private cells = new Float32Array(4096);
  private used = 0;
  /** [codes] Takes the tag's own share out of an edge that leads to it, and divides by the corpus's size. */
  private readonly chanceScales: Float64Array;

  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly statistics: Statistics,
    private readonly smoothing: Smoothing,
  ) {
    const links = statistics.next[0].counts.reduce((sum, count) => sum + count, 1);
    this.chanceScales = statistics.shares.map((share) => share ** -smoothing.transitionPower / links);
  }

  clear(): void {
    this.slots.fill(0);
    this.used = 0;
  }

  /** Adds the block to the lattice, and returns its offset there. */
  connect(lattice: Lattice, before: Entry, entry: Entry): number {
    const { slots } = this;
    const slot = this.slotOf(before.first, entry.first + 1);
    const isKept = slots[slot] === before.first && slots[slot + 1] === entry.first + 1;
    const offset = isKept
      ? slots[slot + 2]
      : this.keep(before.first, entry.first + 1, this.addBlock(before, entry));
    const size = before.size * entry.size;
    const block = lattice.addEdges(size);
    const { edges } = lattice;
    const { cells } = this;
    for (let cell = 0; cell < size; cell++) edges[block + cell] = cells[offset + cell];
    return block;
  }

  /** About how often the rest of the model expects two of the vocabulary's nodes side by side in training. */
  chance(from: number, to: number): number {
    const { codes, masses, next, nextRows, previous, previousRows } = this.vocabulary;
    const edge = next.rows[nextRows[from] + codes[to]] * previous.rows[previousRows[to] + codes[from]];
    return masses[from] * masses[to] * edge * this.chanceScales[codes[to]];
  }

  /** The extra weight of two tagged words that were seen together `count` times: (1 + count / (b · √chance)) ^ ¾. */
  boost(count: number, chance: number): number {
    const root = Math.sqrt(1 + count / (this.smoothing.pairBackoff * Math.sqrt(chance + 1e-12)));
    return root * Math.sqrt(root);
  }

  private slotOf(from: number, to: number): number {
    return STRIDE * ((Math.imul(Math.imul(from, 0x85ebca6b) + to, 0x9e3779b1) >>> 15) & this.mask);
  }

  /** Records a block's offset in place of whatever its slot held, and returns it. */
  private keep(from: number, to: number, offset: number): number {
    const slot = this.slotOf(from, to);
    this.slots[slot] = from;
    this.slots[slot + 1] = to;
    this.slots[slot + 2] = offset;
    if (this.mask < MAX_SLOTS - 1 && ++this.misses > this.mask / 2) this.grow();
    return offset;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(4 * old.length);
    this.mask = 4 * this.mask + 3;
    this.misses = 0;
    for (let slot = 0; slot < old.length; slot += STRIDE) {
      if (old[slot + 1] !== 0) this.keep(old[slot], old[slot + 1], old[slot + 2]);
    }
  }

  private addBlock(before: Entry, entry: Entry): number {
    const size = before.size * entry.size;
    if (this.used + size > MAX_CELLS) this.clear();
    const block = this.used;
    this.used += size;
    if (this.used > this.cells.length) this.cells = grown(this.cells, this.used);
    const { cells } = this;
    const { codes, nextRows, previousRows } = this.vocabulary;
    const next = this.vocabulary.next.rows;
    const previous = this.vocabulary.previous.rows;
    const fromStart = before.first;
    const fromEnd = fromStart + before.size;
    const toEnd = entry.first + entry.size;
    let cell = block;
    for (let to = entry.first; to < toEnd; to++) {
      const code = codes[to];
      const row = previousRows[to];
      for (let from = fromStart; from < fromEnd; from++) {
        cells[cell++] = next[nextRows[from] + code] * previous[row + codes[from]];
      }
    }
    if (entry.id > 0 && before.id > 0 && size > 1) this.boostPairs(block, before, entry);
    return block;
  }

  /** Raises the edges of a block whose tags these two words were seen with, side by side. */
  private boostPairs(block: number, before: Entry, entry: Entry): void {
    const { vocabulary, cells } = this;
    const { pairs } = this.statistics;
    for (let slot = firstSlot(pairs, entry.id, before.id); ; slot = nextSlot(pairs, slot)) {
      const count = pairs[slot + Pair.Count];
      if (count === 0) return;
      if (pairs[slot + Pair.Id] !== entry.id || pairs[slot + Pair.IdBefore] !== before.id) continue;
      const code = pairs[slot + Pair.Codes] >> 16;
      const codeBefore = pairs[slot + Pair.Codes] & 0xffff;
      const to = vocabulary.nodeOf(entry, code);
      const from = vocabulary.nodeOf(before, codeBefore);
      const row = block + (to - entry.first) * before.size;
      const column = from - before.first;
      if (to >= 0 && from >= 0) {
        cells[row + column] *= this.boost(count, this.chance(from, to));
      } else if (to >= 0 && codeBefore === UNTAGGED) {
        for (let cell = 0; cell < before.size; cell++) cells[row + cell] *= this.boost(count, 1);
      } else if (from >= 0 && code === UNTAGGED) {
        for (let cell = 0; cell < entry.size; cell++)
          cells[block + cell * before.size + column] *= this.boost(count, 1);
      }
    }
  }
}
