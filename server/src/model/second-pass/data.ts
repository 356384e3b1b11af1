import type { Habits, PassWeights } from "../../engine/tables.js";

/** A stored weight of a feature is a whole multiple of this. */
export const UNIT = 1 / 64;
/** The bound on the other weights. */
export const MAX_WEIGHT = 4;

/** Lessons change none of this. */
export interface SecondPassData extends PassWeights {
  sparse: Int8Array;
  habits: Habits;
}
