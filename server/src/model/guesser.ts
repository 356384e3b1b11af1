import { lowerBound } from "./count-table.js";
import { FIRST_TAG, keyOf } from "./counts.js";
import { featuresOf, SLOTS } from "./features.js";
import type { Lexicon } from "./lexicon.js";
import { CASINGS } from "./words.js";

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
}

const UNIT = 1 / 256;
/** Rare words are the ones that resemble unseen words. */
const RARE = 10;
const EPOCHS = 8;
const RATE = 0.15;
const DECAY = 0.7;
/** A feature of this many words has a weight for every tag; a rarer one only for the tags that it was seen with. */
const COMMON = 20;

/** Sets `into` to q(tag | word). */
export function guess(
  { hashes, first, tags, weights }: Guesser,
  lexicon: Lexicon,
  key: string,
  id: number,
  casing: number,
  into: Float64Array,
): void {
  const features = featuresOf(lexicon, key, id, casing);
  into.fill(0);
  for (const hash of features.hashes) {
    const feature = lowerBound(hashes, 0, hashes.length, hash);
    if (hashes[feature] !== hash) continue;
    for (let cell = first[feature]; cell < first[feature + 1]; cell++)
      into[tags[cell]] += weights[cell] * UNIT;
  }
  const { votes } = features;
  for (let vote = 0; vote < votes.length; vote += 3) {
    into[votes[vote + 1]] += weights[tags.length + votes[vote]] * UNIT * votes[vote + 2];
  }
  softmax(into);
}

interface Sample {
  word: number;
  features: number[];
  votes: number[];
}

/** Fits the regression to the lexicon's rare words by AdaGrad, in a fixed order. */
export function trainGuesser(lexicon: Lexicon): Guesser {
  const words = rareWords(lexicon);
  const described = words.map((word) =>
    featuresOf(lexicon, lexicon.keys[keyOf(word)], keyOf(word), word % CASINGS),
  );
  const { first: firstRow, columns } = lexicon.table;

  const seen = new Map<number, { words: number; tags: number[]; index: number }>();
  described.forEach(({ hashes }, sample) => {
    for (const hash of hashes) {
      let feature = seen.get(hash);
      if (!feature) seen.set(hash, (feature = { words: 0, tags: [], index: -1 }));
      if (++feature.words >= COMMON) continue;
      for (let row = firstRow[words[sample]]; row < firstRow[words[sample] + 1]; row++) {
        if (!feature.tags.includes(columns[1][row] - FIRST_TAG))
          feature.tags.push(columns[1][row] - FIRST_TAG);
      }
    }
  });
  const hashes = Int32Array.from(seen.keys())
    .filter((hash) => seen.get(hash)!.words >= 1)
    .sort();
  const allTags = Array.from({ length: lexicon.tagCount }, (_, tag) => tag);
  const first = new Int32Array(hashes.length + 1);
  const tags: number[] = [];
  hashes.forEach((hash, index) => {
    const feature = seen.get(hash)!;
    feature.index = index;
    first[index + 1] = tags.push(...(feature.words >= COMMON ? allTags : feature.tags));
  });

  const samples = described.map(({ hashes, votes }, sample) => ({
    word: words[sample],
    features: hashes.map((hash) => seen.get(hash)!.index).filter((index) => index >= 0),
    votes,
  }));
  const support = Array.from(hashes, (hash) => seen.get(hash)!.words);
  const cellTags = Int32Array.from(tags);
  const weights = fit(lexicon, samples, first, cellTags, support);
  return {
    hashes,
    first,
    tags: cellTags,
    weights: Int32Array.from(weights, (weight) => Math.round(weight / UNIT)),
  };
}

function rareWords({ table: { first, counts } }: Lexicon): number[] {
  const all: number[] = [];
  const rare: number[] = [];
  for (let word = 0; word + 1 < first.length; word++) {
    let total = 0;
    for (let row = first[word]; row < first[word + 1]; row++) total += counts[row];
    if (total > 0) all.push(word);
    if (total > 0 && total <= RARE) rare.push(word);
  }
  return rare.length * 2 >= all.length ? rare : all;
}

function fit(
  lexicon: Lexicon,
  samples: Sample[],
  first: Int32Array,
  tags: Int32Array,
  support: number[],
): Float64Array {
  const { first: firstRow, columns, counts } = lexicon.table;
  const weights = new Float64Array(tags.length + SLOTS);
  const squares = new Float64Array(weights.length).fill(0.1);
  const errors = new Float64Array(lexicon.tagCount);
  const epochs = samples.length < 3000 ? 3 * EPOCHS : EPOCHS;
  let random = 1;
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (let index = samples.length - 1; index >= 0; index--) {
      random = (random * 48271) % 0x7fffffff;
      const other = random % (index + 1);
      const sample = samples[other];
      samples[other] = samples[index];
      const { word, features, votes } = (samples[index] = sample);

      errors.fill(0);
      for (const feature of features) {
        for (let cell = first[feature]; cell < first[feature + 1]; cell++)
          errors[tags[cell]] += weights[cell];
      }
      for (let vote = 0; vote < votes.length; vote += 3) {
        errors[votes[vote + 1]] += weights[tags.length + votes[vote]] * votes[vote + 2];
      }
      softmax(errors);
      let total = 0;
      for (let row = firstRow[word]; row < firstRow[word + 1]; row++) total += counts[row];
      for (let row = firstRow[word]; row < firstRow[word + 1]; row++) {
        errors[columns[1][row] - FIRST_TAG] -= counts[row] / total;
      }

      for (const feature of features) {
        const decay = DECAY / support[feature];
        for (let cell = first[feature]; cell < first[feature + 1]; cell++) {
          const slope = errors[tags[cell]] + decay * weights[cell];
          if (Math.abs(slope) > 1e-3)
            weights[cell] -= (RATE * slope) / Math.sqrt((squares[cell] += slope * slope));
        }
      }
      for (let vote = 0; vote < votes.length; vote += 3) {
        const cell = tags.length + votes[vote];
        const slope = errors[votes[vote + 1]] * votes[vote + 2];
        weights[cell] -= (RATE * slope) / Math.sqrt((squares[cell] += slope * slope));
      }
    }
  }
  return weights;
}

function softmax(scores: Float64Array): void {
  let highest = -Infinity;
  let total = 0;
  for (let tag = 0; tag < scores.length; tag++) if (scores[tag] > highest) highest = scores[tag];
  // The floor keeps every tag possible, so that any tag can be confirmed.
  for (let tag = 0; tag < scores.length; tag++)
    total += scores[tag] = Math.exp(Math.max(-20, scores[tag] - highest));
  for (let tag = 0; tag < scores.length; tag++) scores[tag] /= total;
}
