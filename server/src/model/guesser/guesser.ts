import { indexOfHashes } from "../counts/hash-index.js";
import { Features } from "./features.js";
import { gatherGuesses, type KnownGuesses, recallWith } from "./known.js";
import type { Lexicon } from "../counts/lexicon.js";

/** A logistic regression from a word's features to its tag. Weights are whole multiples of `UNIT`. */
export interface Guesser {
  /** [features] In ascending order. */
  hashes: Int32Array;
  /** [features + 1] Feature f has the weights first[f] .. first[f + 1] - 1. */
  first: Int32Array;
  /** [weights] The tag that each weight is for. */
  tags: Int32Array;
  /** [weights + SLOTS] The shared weights come last. */
  weights: Int32Array;
  /** What it guessed for the words that it was fitted to. They are for the tags that it had then. */
  known?: KnownGuesses;
}

export const UNIT = 1 / 64;

/** Sets `into` to q(tag | word). */
export type Guess = (key: string, id: number, casing: number, into: Float64Array) => void;

export function guessWith({ hashes, first, tags, weights, known }: Guesser, lexicon: Lexicon): Guess {
  const features = new Features(lexicon);
  const index = indexOfHashes(hashes);
  const recall =
    known && known.gaps.length === known.hashes.length * lexicon.tagCount ? recallWith(known) : undefined;
  return (key, id, casing, into) => {
    if (id >= 0 && recall?.(key, casing, into)) return;
    features.clear();
    features.add(key, id, casing);
    into.fill(0);
    for (let position = 0; position < features.hashCount; position++) {
      const feature = index.find(features.hashes[position]);
      if (feature < 0) continue;
      for (let cell = first[feature], end = first[feature + 1]; cell < end; cell++)
        into[tags[cell]] += weights[cell];
    }
    const { votes, voteCount } = features;
    for (let vote = 0; vote < voteCount; vote += 3) {
      into[votes[vote + 1]] += weights[tags.length + votes[vote]] * votes[vote + 2];
    }
    softmax(into, UNIT);
  };
}

/** The guesser, with its guesses for the lexicon's words ready. */
export function withKnown(guesser: Guesser, lexicon: Lexicon): Guesser {
  const known = gatherGuesses(lexicon, guessWith(guesser, lexicon));
  return known ? { ...guesser, known } : guesser;
}

/** No tag falls further than this behind the best, so that any tag can be confirmed. */
const MAX_GAP = 14;
const LEAST = Math.exp(-MAX_GAP);

/** Turns scores, counted in `unit`, into probabilities. */
export function softmax(scores: Float64Array, unit: number): void {
  let highest = -Infinity;
  let total = 0;
  for (let tag = 0; tag < scores.length; tag++) if (scores[tag] > highest) highest = scores[tag];
  for (let tag = 0; tag < scores.length; tag++) {
    const gap = (highest - scores[tag]) * unit;
    total += scores[tag] = gap < MAX_GAP ? Math.exp(-gap) : LEAST;
  }
  const scale = 1 / total;
  for (let tag = 0; tag < scores.length; tag++) scores[tag] *= scale;
}
