import { type CountTable, tabulate } from "./count-table.js";
import { type Counts, FIRST_TAG, pairSizes } from "./counts.js";
import { Casing, CASINGS, HASH_SEED, hashText, spread } from "./words.js";

/** How often each word had each tag. */
export interface Lexicon {
  /** In sorted order. */
  keys: readonly string[];
  tagCount: number;
  /** Columns: the word and the tag's code. */
  table: CountTable;
  /** [keys] How often the key was tagged, in any casing. */
  totals: Int32Array;
  /** How many words have a capital in mid-sentence for each one in lower case; at most 1. */
  capitalOdds: number;
  /**
   * An open-addressed index of the keys, where 0 is a free slot. It finds a part of a word without copying it, which
   * tags new text about a tenth faster than a Map or a binary search does.
   */
  slots: Int32Array;
}

export function gatherLexicon(counts: Counts): Lexicon {
  const [words, , codes] = counts.pairs;
  const [wordCount, , codeCount] = pairSizes(counts);
  const tagged = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= FIRST_TAG) tagged[row] = counts.counts[row];
  return lexiconOf(counts, tabulate([words, codes], [wordCount, codeCount], tagged));
}

export function lexiconOf({ keys, tags }: Pick<Counts, "keys" | "tags">, table: CountTable): Lexicon {
  const totals = new Int32Array(keys.length);
  const types = new Int32Array(CASINGS);
  const slots = new Int32Array(2 << (32 - Math.clz32(keys.length)));
  for (let id = 0; id < keys.length; id++) {
    totals[id] = countKey(table, id, types);
    if (id > 0) indexKey(slots, keys[id], id);
  }
  const capitalOdds = Math.min(1, types[Casing.Capital] / (types[Casing.Lower] + 1));
  return { keys, tagCount: tags.length, table, totals, capitalOdds, slots };
}

/** Gives the key's total, and adds 1 to `types` for each casing that it has. */
function countKey({ first, counts }: CountTable, id: number, types: Int32Array): number {
  let total = 0;
  for (let casing = 0, word = id * CASINGS; casing < CASINGS; casing++, word++) {
    if (first[word + 1] > first[word]) types[casing]++;
    for (let row = first[word]; row < first[word + 1]; row++) total += counts[row];
  }
  return total;
}

function indexKey(slots: Int32Array, key: string, id: number): void {
  let slot = slotOf(key, 0, key.length);
  while (slots[(slot &= slots.length - 1)] !== 0) slot++;
  slots[slot] = id;
}

/** The number of the key `text.slice(start, end)`, or -1 for one that stands in no pair. */
export function idOf({ keys, slots }: Lexicon, text: string, start = 0, end = text.length): number {
  for (let slot = slotOf(text, start, end); ; slot++) {
    const id = slots[(slot &= slots.length - 1)];
    if (id === 0) return -1;
    if (keys[id].length === end - start && text.startsWith(keys[id], start)) return id;
  }
}

/** How often the key was tagged, in any casing. */
export function totalOf({ totals }: Lexicon, id: number): number {
  return id < 0 ? 0 : totals[id];
}

/** Adds the word's counts to `into`, by tag, and returns their sum. */
export function addCounts({ table }: Lexicon, id: number, casing: number, into: Float64Array): number {
  if (id < 0) return 0;
  const { first, columns, counts } = table;
  const word = id * CASINGS + casing;
  let sum = 0;
  for (let row = first[word]; row < first[word + 1]; row++) {
    into[columns[1][row] - FIRST_TAG] += counts[row];
    sum += counts[row];
  }
  return sum;
}

/** Where `key` stands, or would stand, in `keys`. */
export function rankOf({ keys }: Lexicon, key: string): number {
  let low = 0;
  let high = keys.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (keys[middle] < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

function slotOf(text: string, start: number, end: number): number {
  return spread(hashText(HASH_SEED, text, start, end));
}
