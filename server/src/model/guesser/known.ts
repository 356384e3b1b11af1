// The guesses for the training corpus's own words, worked out once. On new text they would take a fifth of the time.
import { CASINGS } from "../../engine/codes.js";
import type { Guesser, Lexicon } from "../../engine/tables.js";
import { Guessing, knownHash, STEP } from "../../engine/words/guesser.js";
import { keyOf } from "../counts/counts.js";
import { sharedArray } from "../shared-array.js";

/** With more tags they would take too much room. */
const MAX_TAGS = 64;

/** The guesser, with its guesses for the lexicon's words ready. */
export function withKnown(guesser: Guesser, lexicon: Lexicon): Guesser {
  const {
    keys,
    tagCount,
    table: { first },
  } = lexicon;
  if (tagCount > MAX_TAGS) return guesser;
  const guessing = new Guessing(guesser, lexicon);
  const words = new Map<number, number>();
  for (let word = 0; word + 1 < first.length; word++)
    if (first[word + 1] > first[word]) words.set(knownHash(keys[keyOf(word)], word % CASINGS), word);
  const hashes = sharedArray<Int32Array>(Int32Array, words.size);
  const gaps = sharedArray<Uint8Array>(Uint8Array, words.size * tagCount);
  const guessed = new Float64Array(tagCount);
  hashes.set([...words.keys()]);
  hashes.sort().forEach((hash, row) => {
    const word = words.get(hash)!;
    guessing.guess(keys[keyOf(word)], keyOf(word), word % CASINGS, guessed);
    const best = Math.max(...guessed);
    guessed.forEach((share, tag) => (gaps[row * tagCount + tag] = Math.round(Math.log(best / share) / STEP)));
  });
  return { ...guesser, known: { hashes, gaps } };
}
