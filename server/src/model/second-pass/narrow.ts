// The weights on word vectors look along few directions, so a model keeps only those of each vector.
import { unpackVector } from "../../engine/second-pass/vectors.js";
import type { Vectors } from "../../engine/tables.js";
import { dot, principalAxes } from "../vectors/axes.js";
import { emptyVectors, packVector } from "../vectors/vectors.js";
import { MAX_WEIGHT, type SecondPassData } from "./data.js";

const DIMENSIONS = 32;

/** A second pass and vectors that give nearly the same scores, in less room. */
export function narrowed(
  secondPass: SecondPassData,
  vectors: Vectors,
): { secondPass: SecondPassData; vectors: Vectors } {
  const { spreads, hashes } = vectors;
  if (spreads.length <= DIMENSIONS) return { secondPass, vectors };
  // Counted in spreads, the values vary alike in every direction.
  const rows = Array.from({ length: secondPass.dense.length / spreads.length }, (_, row) =>
    Float64Array.from(spreads, (spread, axis) => spread * secondPass.dense[row * spreads.length + axis]),
  );
  const columns = Array.from(spreads, (_, axis) => Float64Array.from(rows, (row) => row[axis]));
  const axes = principalAxes(
    columns.map((a) => Float64Array.from(columns, (b) => dot(a, b))),
    DIMENSIONS,
  );
  const projections = axes.map((axis) => axis.map((part, at) => (spreads[at] > 0 ? part / spreads[at] : 0)));

  const narrow = emptyVectors(hashes, new Float32Array(DIMENSIONS).fill(1));
  const [values, projected] = [new Float64Array(spreads.length), new Float64Array(DIMENSIONS)];
  for (let row = 0; row < hashes.length; row++) {
    unpackVector(vectors, row, values);
    for (let axis = 0; axis < DIMENSIONS; axis++) projected[axis] = dot(projections[axis], values);
    packVector(narrow, row, projected);
  }
  const weights = rows.flatMap((row) =>
    axes.map((axis) => Math.max(-MAX_WEIGHT, Math.min(MAX_WEIGHT, dot(axis, row)))),
  );
  return { secondPass: { ...secondPass, dense: Float32Array.from(weights) }, vectors: narrow };
}
