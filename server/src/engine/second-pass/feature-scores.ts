// server/wasm/feature-scores.ts stands in for this file in WebAssembly.
import type { PassWeights } from "../tables.js";
import type { Candidates } from "./scores.js";
import type { FeatureList } from "./survey.js";

/** Adds the weights of the list's features `from` .. `to` - 1 to the candidates' scores. */
export function addFeatureScores(
  weights: PassWeights,
  list: FeatureList,
  from: i32,
  to: i32,
  candidates: Candidates,
): void {
  const { tags, first, size, scores } = candidates;
  const { sparse, unit, tagCount } = weights;
  const { hashes } = list;
  const mask = (sparse.length - tagCount - 1) | 0;
  // Two candidates at a time share the work of finding each row. An odd one out is taken twice.
  for (let candidate = 0; candidate < size; candidate += 2) {
    const other = Math.min(candidate + 1, size - 1);
    const tag = tags[first + candidate];
    const otherTag = tags[first + other];
    let sum = 0;
    let otherSum = 0;
    for (let feature = from; feature < to; feature++) {
      const row = hashes[feature] & mask;
      sum += sparse[row + tag];
      otherSum += sparse[row + otherTag];
    }
    scores[candidate] += unit * sum;
    if (other > candidate) scores[other] += unit * otherSum;
  }
}
