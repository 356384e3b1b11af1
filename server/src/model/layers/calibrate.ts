export interface Trial {
  posterior: number;
  isRight: boolean;
}

export const SHARPNESS_RANGE = [0.3, 1.5];
const HALVINGS = 6;
/** The weight, in trials, of leaving the scores as they are. It keeps a handful of trials from deciding much. */
const STIFFNESS = 5;

/**
 * The exponent under which held-out suggestions are right as often as their posteriors say. Unlike the likelihood,
 * this counts the tokens whose right tag was no candidate.
 */
export function calibrate(trials: (sharpness: number) => Trial[]): number {
  let [low, high] = SHARPNESS_RANGE;
  for (let step = 0; step < HALVINGS; step++) {
    const middle = (low + high) / 2;
    const excess = trials(middle).reduce(
      (sum, { posterior, isRight }) => sum + posterior - Number(isRight),
      0,
    );
    if (excess + STIFFNESS * (middle - 1) > 0) high = middle;
    else low = middle;
  }
  return Number(((low + high) / 2).toFixed(3));
}
