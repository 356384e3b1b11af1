import { seek } from "../../engine/look-up.js";
import type { CountTable } from "../../engine/tables.js";
import { tabulate } from "./count-table.js";
import { type Counts, keyOf, pairSizes } from "./counts.js";

/** How often two keys stood side by side with each pair of tags. Columns: the key, the key before, and their tags' codes. */
export type Pairs = CountTable;

export function gatherPairs(counts: Counts): Pairs {
  const [words, wordsBefore, ...codes] = counts.pairs;
  const [, , ...codeSizes] = pairSizes(counts);
  const { length } = counts.keys;
  return tabulate(
    [words.map(keyOf), wordsBefore.map(keyOf), ...codes],
    [length, length, ...codeSizes],
    counts.counts,
  );
}

export function pairCount(
  pairs: Pairs,
  id: number,
  idBefore: number,
  code: number,
  codeBefore: number,
): number {
  if (id < 0) return 0;
  const { columns, counts } = pairs;
  for (let row = seek(pairs, id, idBefore), end = seek(pairs, id, idBefore + 1); row < end; row++)
    if (columns[2][row] === code && columns[3][row] === codeBefore) return counts[row];
  return 0;
}
