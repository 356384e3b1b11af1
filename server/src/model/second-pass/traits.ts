import { type Lexicon, totalOf } from "../counts/lexicon.js";
import { Casing, CASINGS, HASH_SEED, hashText, mix, shapeOf, type Spelling } from "../counts/words.js";
import type { TrainedData } from "../trained-data.js";
import { NO_VECTOR, vectorFinder, type Vectors } from "../vectors/vectors.js";
import type { Arena } from "../weights/arena.js";
import type { Word } from "../weights/describe.js";
import { Entry } from "../weights/entry.js";
import { trustIn } from "./habits.js";

/** What chooses among the weights on marginals, emissions and vectors. */
export interface Traits {
  look: number;
  band: number;
  vector: number;
}

/** Fills in what the second pass sees of a word. */
export type SetTraits = (arena: Arena, entry: number, spelling: Spelling, word: Word) => void;

export const Look = { Uncased: CASINGS, Boundary: CASINGS + 1 } as const;
export const Band = { Unseen: 0, OtherCasing: 1, Rare: 2, Known: 3, Common: 4 } as const;
export const BANDS = 5;

/** Returns a function that gives an entry's traits. */
export function traitsIn(vectors: Vectors | undefined): (ints: Int32Array, entry: number) => Traits {
  const findVector = vectors ? vectorFinder(vectors) : () => NO_VECTOR;
  return (ints, entry) => ({
    look: ints[entry + Entry.Look],
    band: ints[entry + Entry.Band],
    vector: findVector(ints[entry + Entry.Key], ints[entry + Entry.Casing]),
  });
}

/** Its texts are left 0. */
export function setBoundaryTraits({ ints }: Arena, entry: number): void {
  ints[entry + Entry.Look] = Look.Boundary;
}

export function traitsWith({ secondPass, lessonWeight }: TrainedData, lexicon: Lexicon): SetTraits {
  return ({ ints, doubles }, entry, { key, isSmall }, { id, casing }) => {
    const hash = (ints[entry + Entry.Key] = hashText(HASH_SEED, key));
    ints[entry + Entry.Ending] = hashText(HASH_SEED, key, Math.max(0, key.length - 3));
    ints[entry + Entry.ShortEnding] = hashText(HASH_SEED, key, Math.max(0, key.length - 2));
    ints[entry + Entry.Beginning] = hashText(HASH_SEED, key, 0, Math.min(2, key.length));
    ints[entry + Entry.Shape] = mix(shapeOf(key), casing);
    ints[entry + Entry.Look] = casing === Casing.Lower && !isSmall ? Look.Uncased : casing;
    ints[entry + Entry.Band] = bandOf(lexicon, id, casing);
    doubles[(entry + Entry.Trust) >> 1] =
      secondPass && lessonWeight > 0 ? trustIn(secondPass.habits, lexicon, id, hash) : 1;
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
