import { CASINGS } from "../../engine/codes.js";
import { HASH_SEED, hashText } from "../../engine/hash.js";
import { shareOf, WHOLE } from "../../engine/second-pass/habits.js";
import type { Habits, Lexicon } from "../../engine/tables.js";
import { sharedArray } from "../shared-array.js";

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
