import { type Lexicon, totalOf } from "../counts/lexicon.js";
import { Casing, CASINGS, HASH_SEED, hashText, mix, shapeOf, type Spelling } from "../counts/words.js";
import type { TrainedData } from "../trained-data.js";
import { NO_VECTOR, vectorOf } from "../vectors/vectors.js";
import type { Word } from "../weights/describe.js";
import { trustIn } from "./habits.js";

/** What the second pass sees of a word. Texts are hashes. */
export interface Traits {
  key: number;
  /** The last three characters, and the last two. */
  ending: number;
  shortEnding: number;
  /** The first two characters. */
  beginning: number;
  shape: number;
  /** A `Casing`, or one of `Look`. */
  look: number;
  /** How well the counts know it, from 0 to `BANDS` - 1. */
  band: number;
  vector: number;
  /** The factor on all that the second pass says of it. */
  trust: number;
  /** [its candidates] What the word alone adds to their scores, once that has been needed. */
  scores: number[] | undefined;
}

export const Look = { Uncased: CASINGS, Boundary: CASINGS + 1 } as const;
export const Band = { Unseen: 0, OtherCasing: 1, Rare: 2, Known: 3, Common: 4 } as const;
export const BANDS = 5;

export const BOUNDARY_TRAITS: Traits = {
  key: 0,
  ending: 0,
  shortEnding: 0,
  beginning: 0,
  shape: 0,
  look: Look.Boundary,
  band: Band.Common,
  vector: NO_VECTOR,
  trust: 1,
  scores: undefined,
};

export function traitsWith(
  { secondPass, vectors, lessonWeight }: TrainedData,
  lexicon: Lexicon,
): (spelling: Spelling, word: Word) => Traits {
  return ({ key, isSmall }, { id, casing }) => {
    const hash = hashText(HASH_SEED, key);
    return {
      key: hash,
      ending: hashText(HASH_SEED, key, Math.max(0, key.length - 3)),
      shortEnding: hashText(HASH_SEED, key, Math.max(0, key.length - 2)),
      beginning: hashText(HASH_SEED, key, 0, Math.min(2, key.length)),
      shape: mix(shapeOf(key), casing),
      look: casing === Casing.Lower && !isSmall ? Look.Uncased : casing,
      band: bandOf(lexicon, id, casing),
      vector: vectors ? vectorOf(vectors, key, casing) : NO_VECTOR,
      trust: secondPass && lessonWeight > 0 ? trustIn(secondPass.habits, lexicon, id, hash) : 1,
      scores: undefined,
    };
  };
}

function bandOf(lexicon: Lexicon, id: number, casing: number): number {
  if (totalOf(lexicon, id) === 0) return Band.Unseen;
  const { first, counts } = lexicon.table;
  const word = id * CASINGS + casing;
  let count = 0;
  for (let row = first[word]; row < first[word + 1]; row++) count += counts[row];
  return count === 0 ? Band.OtherCasing : count < 3 ? Band.Rare : count < 20 ? Band.Known : Band.Common;
}
