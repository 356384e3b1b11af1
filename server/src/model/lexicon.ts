import { type CountTable, tabulate } from "./count-table.js";
import { type Counts, FIRST_TAG, pairSizes } from "./counts.js";
import { indexOfEach } from "./model.js";
import { CASINGS } from "./words.js";

/** How often each word had each tag. */
export class Lexicon {
  /** In sorted order. */
  readonly keys: readonly string[];
  readonly tagCount: number;
  /** Columns: the word and the tag's code. */
  readonly table: CountTable;
  private readonly keyIndex: Map<string, number>;
  /** [keys] */
  private readonly totals: Int32Array;

  constructor(counts: Counts) {
    const [words, , codes] = counts.pairs;
    const [wordCount, , codeCount] = pairSizes(counts);
    const tagged = new Int32Array(codes.length);
    this.totals = new Int32Array(counts.keys.length);
    for (let row = 0; row < codes.length; row++) {
      if (codes[row] >= FIRST_TAG)
        this.totals[(words[row] / CASINGS) | 0] += tagged[row] = counts.counts[row];
    }
    this.keys = counts.keys;
    this.tagCount = counts.tags.length;
    this.keyIndex = indexOfEach(counts.keys);
    this.table = tabulate([words, codes], [wordCount, codeCount], tagged);
  }

  /** -1 for a key that stands in no pair. */
  idOf(key: string): number {
    return this.keyIndex.get(key) ?? -1;
  }

  /** How often the key was tagged, in any casing. */
  total(id: number): number {
    return id < 0 ? 0 : this.totals[id];
  }

  /** Adds the word's counts to `into`, by tag, and returns their sum. */
  addCounts(id: number, casing: number, into: Float64Array): number {
    if (id < 0) return 0;
    const { first, columns, counts } = this.table;
    const word = id * CASINGS + casing;
    let sum = 0;
    for (let row = first[word]; row < first[word + 1]; row++) {
      into[columns[1][row] - FIRST_TAG] += counts[row];
      sum += counts[row];
    }
    return sum;
  }

  /** Where `key` stands, or would stand, in `keys`. */
  rank(key: string): number {
    let low = 0;
    let high = this.keys.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.keys[middle] < key) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
