// The second pass learnt how the training corpus uses each word. Where lessons use a word otherwise, it gives way.
import { indexOfHashes } from "../counts/hash-index.js";
import { type Lexicon, totalOf } from "../counts/lexicon.js";
import { CASINGS, HASH_SEED, hashText } from "../counts/words.js";
import { sharedArray } from "../shared-array.js";

/** Each key's commonest tag in the training corpus. */
export interface Habits {
  /** [keys] In ascending order. */
  hashes: Int32Array;
  /** [keys] The tag's code, times `WHOLE` + 1, plus its share of the key's tokens in `WHOLE`ths. */
  uses: Int32Array;
}

const WHOLE = 255;

export function gatherHabits(lexicon: Lexicon): Habits {
  const { first, columns } = lexicon.table;
  const uses = new Map<number, number>();
  lexicon.keys.forEach((key, id) => {
    let [usual, most] = [0, 0];
    for (let row = first[id * CASINGS]; row < first[(id + 1) * CASINGS]; row++) {
      const share = shareOf(lexicon, id, columns[1][row]);
      if (share > most) [usual, most] = [columns[1][row], share];
    }
    if (most > 0) uses.set(hashText(HASH_SEED, key), usual * (WHOLE + 1) + most);
  });
  const [hashes, sorted] = [0, 1].map(() => sharedArray<Int32Array>(Int32Array, uses.size));
  hashes.set([...uses.keys()]);
  hashes.sort().forEach((hash, place) => (sorted[place] = uses.get(hash)!));
  return { hashes, uses: sorted };
}

/** How much of its say the second pass keeps on a word: 1 while its counts are as in training, and 0 if they are all lessons. */
export function trustIn({ hashes, uses }: Habits, lexicon: Lexicon, id: number, keyHash: number): number {
  if (totalOf(lexicon, id) === 0) return 1;
  const place = indexOfHashes(hashes).find(keyHash);
  if (place < 0) return 0;
  const shift = Math.abs(shareOf(lexicon, id, uses[place] >> 8) - (uses[place] & WHOLE)) / WHOLE;
  return (1 - shift) ** 2;
}

function shareOf({ table: { first, columns, counts }, totals }: Lexicon, id: number, code: number): number {
  let count = 0;
  for (let row = first[id * CASINGS]; row < first[(id + 1) * CASINGS]; row++)
    if (columns[1][row] === code) count += counts[row];
  return Math.round((WHOLE * count) / totals[id]);
}
