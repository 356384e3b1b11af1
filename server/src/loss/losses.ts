import { cost } from "./cost.js";
import { interpolated } from "./interpolated.js";
import { label } from "./label.js";
import { labelValid } from "./label-valid.js";
import type { Costs, LossParameters } from "./loss.js";
import { sequence } from "./sequence.js";
import { span } from "./span.js";

/** Every loss, by the name that settings, flags and the library give it. */
export const LOSSES = { sequence, label, "label-valid": labelValid, interpolated, cost, span };

export type Loss = keyof typeof LOSSES;
export const LOSS_NAMES = Object.keys(LOSSES) as Loss[];

export interface LossChoice extends LossParameters {
  loss: Loss;
  costs?: Costs;
}

/** The choice alone, out of settings or flags that hold more. */
export function choiceIn({ loss, lambda, recallWeight, costs }: LossChoice): LossChoice {
  return { loss, lambda, recallWeight, costs };
}

/** A loss with the parameter that it has. */
export function describeLoss({ loss, lambda, recallWeight }: LossChoice): string {
  if (loss === "span") return `${loss} (recall weight ${recallWeight})`;
  return loss === "interpolated" ? `${loss} (λ ${lambda})` : loss;
}
