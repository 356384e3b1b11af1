import type { Habits } from "./habits.js";

/** A stored weight of a feature is a whole multiple of this. */
export const UNIT = 1 / 64;
/** The bound on the other weights. */
export const MAX_WEIGHT = 4;

/** The weights of the second pass. While they are fitted, `Cells` are floats. */
export interface PassWeights<Cells = Int8Array | Float32Array> {
  /** It has weights for the model's first so many tags. Lessons may add others. */
  tagCount: number;
  /** [a power of 2, + tagCount] A feature's weights for the tags are side by side, from where its hash points. */
  sparse: Cells;
  /** What 1 in `sparse` is worth. */
  unit: number;
  /** [SLOTS][tagCount][dimensions] The weights on word vectors. */
  dense: Float32Array;
  /** [2][BANDS] The weights on the logarithms of a tag's first marginal and of its emission, by the word's band. */
  scales: Float32Array;
}

/** Lessons change none of this. */
export interface SecondPassData extends PassWeights<Int8Array> {
  habits: Habits;
}
