// The linear scores of one token's candidates. Fitting and tagging share them.
import type { PassWeights } from "../tables.js";
import { BANDS } from "../weights/entry.js";
import { bandSlot, lookSlot, type Traits } from "./survey.js";

/** The candidates that have weights are the nodes first .. first + size - 1, and `scores` is indexed from 0. */
export class Candidates {
  tags = new Int32Array(0);
  first: i32 = 0;
  size: i32 = 0;
  readonly scores: Float64Array;

  constructor(tagCount: i32) {
    this.scores = new Float64Array(tagCount);
  }
}

/** No score moves a tag's weight by more than this, in nats, so enough counts outweigh any. */
const MAX_SCORE: number = 8;

export function addVectorScores(
  weights: PassWeights,
  word: Traits,
  vector: Float64Array,
  candidates: Candidates,
): void {
  const { tags, first, size, scores } = candidates;
  const { dense, tagCount } = weights;
  const { length } = vector;
  for (let candidate = 0; candidate < size; candidate++) {
    const byBand = (bandSlot(word) * tagCount + tags[first + candidate]) * length;
    const byLook = (lookSlot(word) * tagCount + tags[first + candidate]) * length;
    let sum: number = 0;
    for (let axis = 0; axis < length; axis++)
      sum += (dense[byBand + axis] + dense[byLook + axis]) * vector[axis];
    scores[candidate] += sum;
  }
}

export function marginalScale(band: i32): i32 {
  return band;
}

export function emissionScale(band: i32): i32 {
  return BANDS + band;
}

export function logMarginal(marginal: number): number {
  return Math.log(marginal + 1e-6);
}

export function factorOf(score: number): number {
  return Math.exp(Math.max(-MAX_SCORE, Math.min(MAX_SCORE, score)));
}
