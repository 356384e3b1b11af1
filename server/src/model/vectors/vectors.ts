import { MIDDLE, PER_CELL, STEP } from "../../engine/second-pass/vectors.js";
import type { Vectors } from "../../engine/tables.js";
import { sharedArray } from "../shared-array.js";

export function emptyVectors(hashes: Int32Array, spreads: Float32Array): Vectors {
  return {
    spreads,
    hashes,
    cells: sharedArray<Int32Array>(Int32Array, (hashes.length * spreads.length) / PER_CELL),
  };
}

/** `values` are counted in spreads. */
export function packVector({ cells, spreads }: Vectors, row: number, values: Float64Array): void {
  const dimensions = spreads.length;
  for (let axis = 0; axis < dimensions; axis++) {
    const level = Math.max(0, Math.min(15, Math.round(values[axis] / STEP + MIDDLE)));
    cells[(row * dimensions + axis) >>> 3] |= level << (4 * (axis % PER_CELL));
  }
}
