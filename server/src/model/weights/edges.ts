import { grown } from "../../hmm/lattice.js";
import { UNTAGGED } from "../counts/counts.js";
import { seek } from "../counts/count-table.js";
import type { Smoothing } from "./smoothing.js";
import type { Statistics } from "../counts/statistics.js";
import type { Entry, Vocabulary } from "./vocabulary.js";
import { spread } from "../counts/words.js";

/** The slots start few, since tuning makes many short-lived models. */
const MIN_SLOTS = 2 ** 9;
const MAX_BLOCKS = 2 ** 18;
const MAX_CELLS = 2 ** 22;
/** A slot holds the first nodes of two entries and their block's offset, which is 0 in a free slot. */
const STRIDE = 3;

/** Works out the block of edges between two words, and keeps the blocks for a while, since most pairs of words recur. */
export class Edges {
  /** Lattices borrow this, so blocks are only ever appended. Cell 0 is a block of one edge that weighs 1. */
  cells = new Float32Array(4096).fill(1, 0, 1);
  private used = 1;
  /** An open-addressed index of the blocks, with which a long text is tagged about a tenth faster than with a Map. */
  private slots = new Int32Array(STRIDE * MIN_SLOTS);
  private mask = MIN_SLOTS - 1;
  private blocks = 0;
  /** [codes] Takes the tag's own share out of an edge that leads to it, and divides by the corpus's size. */
  private readonly chanceScales: Float64Array;

  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly statistics: Statistics,
    private readonly smoothing: Smoothing,
    /** Whether no edge weighs zero. */
    private readonly allowsAll: boolean,
  ) {
    const links = statistics.next[0].counts.reduce((sum, count) => sum + count, 1);
    this.chanceScales = statistics.shares.map((share) => share ** -smoothing.transitionPower / links);
  }

  get isFull(): boolean {
    return this.used > MAX_CELLS || this.blocks > MAX_BLOCKS;
  }

  clear(): void {
    this.cells = new Float32Array(Math.min(this.cells.length, MAX_CELLS)).fill(1, 0, 1);
    this.used = 1;
    this.slots.fill(0);
    this.blocks = 0;
  }

  /** The offset in `cells` of the block between two words. */
  between(before: Entry, entry: Entry): number {
    // An edge that every path takes changes no probability.
    if (before.size === 1 && entry.size === 1 && this.allowsAll) return 0;
    const slot = this.slotOf(before.first, entry.first);
    return this.slots[slot + 2] || this.keep(slot, before.first, entry.first, this.addBlock(before, entry));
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

  /** The slot that holds this pair, or the free one where it belongs. */
  private slotOf(from: number, to: number): number {
    const { slots, mask } = this;
    for (let index = spread(Math.imul(Math.imul(from, 0x85ebca6b) + to, 0x9e3779b1)); ; index++) {
      const slot = STRIDE * (index & mask);
      if ((slots[slot] === from && slots[slot + 1] === to) || slots[slot + 2] === 0) return slot;
    }
  }

  private keep(slot: number, from: number, to: number, block: number): number {
    this.slots[slot] = from;
    this.slots[slot + 1] = to;
    this.slots[slot + 2] = block;
    if (++this.blocks > 0.7 * this.mask) this.grow();
    return block;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(4 * old.length);
    this.mask = 4 * this.mask + 3;
    this.blocks = 0;
    for (let slot = 0; slot < old.length; slot += STRIDE) {
      const [from, to, block] = [old[slot], old[slot + 1], old[slot + 2]];
      if (block !== 0) this.keep(this.slotOf(from, to), from, to, block);
    }
  }

  private addBlock(before: Entry, entry: Entry): number {
    const size = before.size * entry.size;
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
    const { first, columns, counts } = pairs;
    const end = first[entry.id + 1];
    for (let pair = seek(pairs, entry.id, before.id); pair < end && columns[1][pair] === before.id; pair++) {
      const count = counts[pair];
      const code = columns[2][pair];
      const codeBefore = columns[3][pair];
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
