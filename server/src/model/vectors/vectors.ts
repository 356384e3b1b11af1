import { indexOfHashes } from "../counts/hash-index.js";
import { Casing, HASH_SEED, hashText, mix } from "../counts/words.js";
import { sharedArray } from "../shared-array.js";

/** What a model keeps of a file of word vectors. A word is found by its hash alone, so no word is stored. */
export interface Vectors {
  /** [dimensions] The standard deviation of each. Their number is a multiple of `PER_CELL`. */
  spreads: Float32Array;
  /** [words] In ascending order. */
  hashes: Int32Array;
  /** [words][dimensions / PER_CELL] Values of four bits, the first lowest. Value v stands for (v - MIDDLE) · STEP · spread. */
  cells: Int32Array;
}

export const PER_CELL = 8;
export const NO_VECTOR = -1;
const MIDDLE = 7.5;
const STEP = 0.4;

/** A file may tell a word with capitals from the same word without. Model files depend on this hash. */
export function vectorHash(key: string, hasCapital: boolean): number {
  return withCapital(hashText(HASH_SEED, key), hasCapital);
}

function withCapital(keyHash: number, hasCapital: boolean): number {
  return mix(keyHash, Number(hasCapital));
}

/** Returns a function from the hash of a key to the word's row: that of its own casing, or else of the other. */
export function vectorFinder({ hashes }: Vectors): (keyHash: number, casing: number) => number {
  const index = indexOfHashes(hashes);
  return (keyHash, casing) => {
    const hasCapital = casing === Casing.Capital || casing === Casing.Upper;
    const row = index.find(withCapital(keyHash, hasCapital));
    return row >= 0 ? row : index.find(withCapital(keyHash, !hasCapital));
  };
}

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

export function unpackVector({ cells, spreads }: Vectors, row: number, values: Float64Array): void {
  for (let axis = 0, cell = (row * spreads.length) >>> 3; axis < spreads.length; cell++) {
    for (let bits = cells[cell], end = axis + PER_CELL; axis < end; axis++, bits >>= 4)
      values[axis] = ((bits & 15) - MIDDLE) * STEP * spreads[axis];
  }
}
