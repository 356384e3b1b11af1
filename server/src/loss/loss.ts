import type { Posterior } from "../hmm/forward-backward.js";
import type { Lattice } from "../hmm/lattice.js";
import type { Path } from "../hmm/paths.js";

export interface LossParameters {
  /** The weight of the sequence loss in `interpolated`, from 0 to 1. */
  lambda: number;
}

/** What a mistake costs, and the decoder that minimises it. Every lattice here must have a possible path. */
export interface LossFunction {
  /** For the user: what it picks, and when that is best. */
  description: string;
  /** The sequence with the least expected loss. */
  decode(lattice: Lattice, posterior: Posterior, parameters: LossParameters): Path;
  /** Of a sequence with p(c | s) = `probability`, and n − Σᵢ p(cᵢ | s) = `expectedWrong`. */
  expectedLoss(sequence: { probability: number; expectedWrong: number }, parameters: LossParameters): number;
  /** The nodes that `decode` gives, where they can be found without the marginals. */
  decodeAlone?(lattice: Lattice): number[] | undefined;
  /** Whether a window on a longer sequence decodes as the whole does. Without this, any wide window does. */
  holdsInWindow?(lattice: Lattice, posterior: Posterior, parameters: LossParameters): boolean;
}
