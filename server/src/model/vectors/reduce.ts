// Makes a file's vectors ready for training: their principal components, in four bits each.
import { PER_CELL } from "../../engine/second-pass/vectors.js";
import type { Vectors } from "../../engine/tables.js";
import { sharedArray } from "../shared-array.js";
import { dot, principalAxes, times } from "./axes.js";
import { emptyVectors, packVector } from "./vectors.js";

const MAX_DIMENSIONS = 96;
/** The components are found from about this many words, evenly spread. */
const SAMPLE = 10_000;

/** `rows` are by each word's hash, the commonest word first. The first dimension of the result says how rare a word is. */
export function reduceVectors(rows: ReadonlyMap<number, Float32Array>): Vectors {
  const all = [...rows.values()];
  const sample = all.filter((_, rank) => rank % Math.ceil(all.length / SAMPLE) === 0);
  const mean = new Float64Array(all[0].length);
  for (const row of sample) row.forEach((value, axis) => (mean[axis] += value / sample.length));
  const covariance = covarianceOf(sample, mean);
  const axes = principalAxes(covariance, Math.min(MAX_DIMENSIONS - 1, mean.length));
  const deviations = axes.map((axis) => Math.sqrt(Math.max(0, dot(axis, times(covariance, axis)))));
  const typical = Math.hypot(...deviations) / Math.sqrt(axes.length) || 1;

  const dimensions = PER_CELL * Math.ceil((axes.length + 1) / PER_CELL);
  const spreads = Float32Array.from({ length: dimensions }, (_, axis) =>
    axis === 0 ? 1 : (deviations[axis - 1] ?? 0) / typical,
  );
  const vectors = emptyVectors(sharedArray<Int32Array>(Int32Array, all.length), spreads);
  const centred = new Float64Array(mean.length);
  const values = new Float64Array(dimensions);
  const order = Array.from(rows.keys(), (hash, rank) => ({ hash, rank })).sort((a, b) => a.hash - b.hash);
  order.forEach(({ hash, rank }, row) => {
    for (let axis = 0; axis < mean.length; axis++) centred[axis] = all[rank][axis] - mean[axis];
    values[0] = Math.log((rank + 500) / 10_000);
    for (let axis = 0; axis < axes.length; axis++)
      values[axis + 1] = deviations[axis] > 0 ? dot(axes[axis], centred) / deviations[axis] : 0;
    vectors.hashes[row] = hash;
    packVector(vectors, row, values);
  });
  return vectors;
}

function covarianceOf(rows: readonly Float32Array[], mean: Float64Array): Float64Array[] {
  const columns = Array.from(mean, (centre, axis) => Float64Array.from(rows, (row) => row[axis] - centre));
  const matrix = columns.map(() => new Float64Array(columns.length));
  columns.forEach((column, a) => {
    for (let b = 0; b <= a; b++) matrix[a][b] = matrix[b][a] = dot(column, columns[b]) / rows.length;
  });
  return matrix;
}
