/**
 * The numbers that training tunes. A `...Backoff` is the weight of the more general distribution, for
 * each distinct event seen (Witten-Bell). A `...Power` is the exponent on one factor of the lattice; it
 * does a temperature's job for that factor, and makes up for evidence that two factors both count.
 */
export const DEFAULT_SMOOTHING = {
  /** How many observations the guesser's opinion is worth. */
  guessCount: 1,
  /** The same for a word that is also known in another casing. */
  casedGuessCount: 2,
  guessPower: 1,
  emissionPower: 0.83,
  unseenPower: 0.83,
  transitionPower: 0.73,
  classBackoff: 16,
  shapePower: 0.7,
  nextEndingPower: 0.6,
  previousEndingPower: 0.6,
  nextBackoff: 4.5,
  nextPower: 0.56,
  previousBackoff: 4.5,
  previousPower: 0.53,
  pairBackoff: 1,
  pairPower: 0.65,
  pairRho: 0.5,
};

export type Smoothing = typeof DEFAULT_SMOOTHING;
