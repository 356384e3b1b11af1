import type { Smoothing } from "../../engine/tables.js";

export const DEFAULT_SMOOTHING: Smoothing = {
  guessCount: 0.5,
  casedGuessCount: 1.7,
  kinCount: 1,
  emissionPower: 0.95,
  unseenPower: 0.9,
  priorPower: 0.8,
  unseenPriorPower: 0.78,
  transitionPower: 0.7,
  classBackoff: 18,
  shapePower: 0.68,
  endingPower: 0.66,
  wordBackoff: 4.5,
  nextPower: 0.58,
  previousPower: 0.55,
  pairBackoff: 1.8,
};

export const SMOOTHING_NAMES = Object.keys(DEFAULT_SMOOTHING) as (keyof Smoothing)[];

/** The least and the greatest value of a number. Within these, no weight leaves the range of a 32-bit float. */
export function rangeOf(name: keyof Smoothing): [number, number] {
  return name.endsWith("Power") ? [0.01, 1.6] : [0.01, 1000];
}
