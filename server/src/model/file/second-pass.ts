// The sections of a model file that hold its second pass and its word vectors.
import { VECTOR_SLOTS } from "../../engine/second-pass/survey.js";
import { PER_CELL } from "../../engine/second-pass/vectors.js";
import type { Vectors } from "../../engine/tables.js";
import { BANDS } from "../../engine/weights/entry.js";
import { MAX_WEIGHT, type SecondPassData, UNIT } from "../second-pass/data.js";
import { sharedArray } from "../shared-array.js";
import { checkFit, encodeSection, SectionReader } from "./section.js";

const floats = (length: number): Float32Array => new Float32Array(length);
const integers = (length: number): Int32Array => sharedArray<Int32Array>(Int32Array, length);
const isBounded = (values: Float32Array, most: number): boolean =>
  values.every((value) => Math.abs(value) <= most);

export function encodeSecondPass({ tagCount, sparse, dense, scales, habits }: SecondPassData): Uint8Array {
  const arrays = [Int32Array.of(tagCount), sparse, dense, scales, habits.hashes, habits.uses];
  return encodeSection(arrays.map((raw) => ({ raw })));
}

export function decodeSecondPass(
  section: Buffer,
  tags: number,
  vectors: Vectors | undefined,
): SecondPassData {
  const reader = new SectionReader(section);
  const [tagCount] = reader.raw(4, integers);
  const sparse = reader.raw(1, (length) => sharedArray<Int8Array>(Int8Array, length));
  const [dense, scales] = [reader.raw(4, floats), reader.raw(4, floats)];
  const [hashes, uses] = [reader.raw(4, integers), reader.raw(4, integers)];
  checkFit(
    tagCount > 0 &&
      tagCount <= tags &&
      Number.isInteger(Math.log2(sparse.length - tagCount)) &&
      dense.length === VECTOR_SLOTS * tagCount * (vectors?.spreads.length ?? 0) &&
      scales.length === 2 * BANDS &&
      isBounded(dense, MAX_WEIGHT) &&
      isBounded(scales, MAX_WEIGHT) &&
      uses.length === hashes.length,
  );
  return { tagCount, sparse, unit: UNIT, dense, scales, habits: { hashes, uses } };
}

export function encodeVectors({ spreads, hashes, cells }: Vectors): Uint8Array {
  return encodeSection([spreads, hashes, cells].map((raw) => ({ raw })));
}

export function decodeVectors(section: Buffer): Vectors {
  const reader = new SectionReader(section);
  const spreads = reader.raw(4, floats);
  const [hashes, cells] = [reader.raw(4, integers), reader.raw(4, integers)];
  checkFit(
    spreads.length % PER_CELL === 0 &&
      isBounded(spreads, spreads.length) &&
      cells.length * PER_CELL === hashes.length * spreads.length,
  );
  return { spreads, hashes, cells };
}
