import type { Posterior } from "../hmm/forward-backward.js";
import type { Lattice } from "../hmm/lattice.js";
import type { Path } from "../hmm/paths.js";
import type { SpanRoles } from "../hmm/spans.js";

/** By the true tag, and then by the shown one. */
export type Costs = Record<string, Record<string, number>>;

export interface LossParameters {
  /** The weight of the sequence loss in `interpolated`, from 0 to 1. */
  lambda: number;
  /** What a missed span costs under `span`, from 0 to 1. A wrong one costs the rest. */
  recallWeight: number;
}

/** What the lattice's tags stand for. */
export interface Meaning {
  /** Absent where every mistake costs 1. */
  costOf?: (truth: number, shown: number) => number;
  /** Absent where the tags mark no spans. */
  roles?: SpanRoles;
}

/** What a mistake costs, and the decoder that minimises it. Every lattice here must have a possible path. */
export interface LossFunction {
  /** For the user: what it picks, and when that is best. */
  description: string;
  /** The sequence with the least expected loss, and that loss where `expectedLoss` cannot tell it. */
  decode(
    lattice: Lattice,
    posterior: Posterior,
    parameters: LossParameters,
    meaning: Meaning,
  ): Path & { expectedLoss?: number };
  /** Of a sequence with p(c | s) = `probability`, and n − Σᵢ p(cᵢ | s) = `expectedWrong`. */
  expectedLoss(sequence: { probability: number; expectedWrong: number }, parameters: LossParameters): number;
  /** The nodes that `decode` gives, where they can be found without the marginals. */
  decodeAlone?(lattice: Lattice): number[] | undefined;
  /** Whether a window on a longer sequence decodes as the whole does. Without this, any wide window does. */
  holdsInWindow?(lattice: Lattice, posterior: Posterior, parameters: LossParameters): boolean;
}
