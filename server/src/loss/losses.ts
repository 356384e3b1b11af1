import { interpolated } from "./interpolated.js";
import { label } from "./label.js";
import { labelValid } from "./label-valid.js";
import type { LossParameters } from "./loss.js";
import { sequence } from "./sequence.js";

/** Every loss, by the name that settings, flags and the library give it. */
export const LOSSES = { sequence, label, "label-valid": labelValid, interpolated };

export type Loss = keyof typeof LOSSES;
export const LOSS_NAMES = Object.keys(LOSSES) as Loss[];

export interface LossChoice extends LossParameters {
  loss: Loss;
}
