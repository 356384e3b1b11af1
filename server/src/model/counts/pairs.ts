import { type Counts, keyOf } from "./counts.js";
import { HASH_SEED, mix, spread } from "./words.js";

/*
 * How often two keys stood side by side with each pair of tags: an open-addressed table in one array, so that
 * a look-up, which tagging does for each token, touches one place in memory. All slots of two keys lie
 * between `firstSlot` and the next free slot, whose count is 0.
 */
export const Pair = { Id: 0, IdBefore: 1, Codes: 2, Count: 3 } as const;
const STRIDE = 4;

export function gatherPairs({ pairs: [words, wordsBefore, codes, codesBefore], counts }: Counts): Int32Array {
  const table = new Int32Array(STRIDE * 2 ** (32 - Math.clz32(2 * counts.length + 1)));
  for (let row = 0; row < counts.length; row++) {
    const id = keyOf(words[row]);
    const idBefore = keyOf(wordsBefore[row]);
    const both = packCodes(codes[row], codesBefore[row]);
    const slot = findSlot(table, id, idBefore, both);
    table[slot + Pair.Id] = id;
    table[slot + Pair.IdBefore] = idBefore;
    table[slot + Pair.Codes] = both;
    table[slot + Pair.Count] += counts[row];
  }
  return table;
}

export function pairCount(
  table: Int32Array,
  id: number,
  idBefore: number,
  code: number,
  codeBefore: number,
): number {
  return table[findSlot(table, id, idBefore, packCodes(code, codeBefore)) + Pair.Count];
}

export function firstSlot(table: Int32Array, id: number, idBefore: number): number {
  return Math.imul(spread(mix(spread(mix(HASH_SEED, id)), idBefore)), STRIDE) & (table.length - 1);
}

export function nextSlot(table: Int32Array, slot: number): number {
  return (slot + STRIDE) & (table.length - 1);
}

function packCodes(code: number, codeBefore: number): number {
  return (code << 16) | codeBefore;
}

/** The slot that holds this pair, or the free one where it belongs. */
function findSlot(table: Int32Array, id: number, idBefore: number, codes: number): number {
  let slot = firstSlot(table, id, idBefore);
  while (
    table[slot + Pair.Count] !== 0 &&
    (table[slot + Pair.Id] !== id ||
      table[slot + Pair.IdBefore] !== idBefore ||
      table[slot + Pair.Codes] !== codes)
  ) {
    slot = nextSlot(table, slot);
  }
  return slot;
}
