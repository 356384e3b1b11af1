// The guesses for the training corpus's own words, worked out once. On new text they would take a fifth of the time.
import { keyOf } from "../counts/counts.js";
import { indexOfHashes } from "../counts/hash-index.js";
import type { Lexicon } from "../counts/lexicon.js";
import { CASINGS, HASH_SEED, hashText, mix } from "../counts/words.js";
import { sharedArray } from "../shared-array.js";

export interface KnownGuesses {
  /** [words] In ascending order. */
  hashes: Int32Array;
  /** [words][tags] How many steps each tag is behind the likeliest. */
  gaps: Uint8Array;
}

/** In nats. Such a guess only smooths the word's counts, so it can be coarse. */
const STEP = 0.5;
const SHARES = Float64Array.from({ length: 256 }, (_, gap) => Math.exp(-STEP * Math.min(gap, 32)));
/** With more tags they would take too much room. */
const MAX_TAGS = 64;

export function gatherGuesses(
  { keys, tagCount, table: { first } }: Lexicon,
  guess: (key: string, id: number, casing: number, into: Float64Array) => void,
): KnownGuesses | undefined {
  if (tagCount > MAX_TAGS) return undefined;
  const words = new Map<number, number>();
  for (let word = 0; word + 1 < first.length; word++)
    if (first[word + 1] > first[word]) words.set(hashOf(keys[keyOf(word)], word % CASINGS), word);
  const hashes = sharedArray<Int32Array>(Int32Array, words.size);
  const gaps = sharedArray<Uint8Array>(Uint8Array, words.size * tagCount);
  const guessed = new Float64Array(tagCount);
  hashes.set([...words.keys()]);
  hashes.sort().forEach((hash, row) => {
    const word = words.get(hash)!;
    guess(keys[keyOf(word)], keyOf(word), word % CASINGS, guessed);
    const best = Math.max(...guessed);
    guessed.forEach((share, tag) => (gaps[row * tagCount + tag] = Math.round(Math.log(best / share) / STEP)));
  });
  return { hashes, gaps };
}

/** Returns a function that sets `into` to q(tag | word) and returns true, if it has the word. */
export function recallWith({
  hashes,
  gaps,
}: KnownGuesses): (key: string, casing: number, into: Float64Array) => boolean {
  const index = indexOfHashes(hashes);
  return (key, casing, into) => {
    const { length } = into;
    const first = index.find(hashOf(key, casing)) * length;
    if (first < 0) return false;
    let total = 0;
    for (let tag = 0; tag < length; tag++) total += into[tag] = SHARES[gaps[first + tag]];
    for (let tag = 0; tag < length; tag++) into[tag] /= total;
    return true;
  };
}

function hashOf(key: string, casing: number): number {
  return mix(hashText(HASH_SEED, key), casing);
}
