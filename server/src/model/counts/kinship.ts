import { FIRST_TAG, WHOLE } from "../../engine/codes.js";
import type { CountTable, Lexicon } from "../../engine/tables.js";
import { tabulate } from "./count-table.js";

/**
 * Which tags share words: one seen only as a past tense is likelier than its spelling says to be a participle too.
 * Columns: a tag, and another tag of the same word. Counts are the first tag's words that have the second, in `WHOLE`ths.
 */
export type Kinship = CountTable;

/** One word's part in the sums. */
const WORD = 64;
/** A word with more tags than this is a placeholder or noise. */
const MAX_WORD_TAGS = 16;

export function gatherKinship({ table: { first, columns, counts }, tagCount }: Lexicon): Kinship {
  const [tags, others, parts]: number[][] = [[], [], []];
  const totals = new Float64Array(tagCount).fill(2 * WORD);
  for (let word = 0; word + 1 < first.length; word++) {
    let total = 0;
    for (let row = first[word]; row < first[word + 1]; row++) total += counts[row];
    // A word that was seen once had no chance to show a second tag.
    if (total < 2 || first[word + 1] - first[word] > MAX_WORD_TAGS) continue;
    for (let row = first[word]; row < first[word + 1]; row++) {
      const part = Math.round((WORD * counts[row]) / total);
      totals[columns[1][row] - FIRST_TAG] += part;
      for (let other = first[word]; other < first[word + 1]; other++) {
        if (other === row) continue;
        tags.push(columns[1][row] - FIRST_TAG);
        others.push(columns[1][other] - FIRST_TAG);
        parts.push(part);
      }
    }
  }
  const sums = tabulate(
    [new Int32Array(tags), new Int32Array(others)],
    [tagCount, tagCount],
    new Int32Array(parts),
  );
  return { ...sums, counts: sums.counts.map((sum, row) => (WHOLE * sum) / totals[sums.columns[0][row]]) };
}
