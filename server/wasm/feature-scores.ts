// Stands in for engine/second-pass/feature-scores.ts. It adds 16 tags' weights at once, so that it seldom reads a row twice.
import { Candidates } from "../src/engine/second-pass/scores";
import { FeatureList } from "../src/engine/second-pass/survey";
import { PassWeights } from "../src/engine/tables";

const LANES = 16;
/** [LANES] Of 16 bits, which hold the sum of 256 weights. */
const sums = memory.data(2 * LANES, 16);

export function addFeatureScores(
  weights: PassWeights,
  list: FeatureList,
  from: i32,
  to: i32,
  candidates: Candidates,
): void {
  const tags = candidates.tags;
  const hashes = list.hashes;
  const mask = weights.sparse.length - weights.tagCount - 1;
  const end = candidates.first + candidates.size;
  for (let node = candidates.first; node < end;) {
    const lowest = tags[node];
    const start = changetype<usize>(weights.sparse) + lowest;
    let low = i16x8.splat(0);
    let high = i16x8.splat(0);
    for (let feature = from; feature < to; feature++) {
      const row = start + (hashes[feature] & mask);
      low = i16x8.add(low, v128.load8x8_s(row));
      high = i16x8.add(high, v128.load8x8_s(row, 8));
    }
    v128.store(sums, low);
    v128.store(sums, high, 16);
    for (; node < end && tags[node] < lowest + LANES; node++)
      candidates.scores[node - candidates.first] +=
        weights.unit * load<i16>(sums + 2 * (tags[node] - lowest));
  }
}
