import type { Lattice } from "../hmm/lattice.js";

/** Tokens to decode together. */
export interface Sequence {
  forms: readonly string[];
  /** Each token's confirmed tag as an index into the model's tags, or `OPEN`. */
  confirmed: readonly number[];
  /** True when the tokens are a window on a longer sequence that goes on before or after them. */
  cutBefore?: boolean;
  cutAfter?: boolean;
}

/** A bigram hidden Markov model over tags. */
export interface Model {
  readonly kind: "trained" | "table";
  readonly tags: readonly string[];
  readonly tagIndex: ReadonlyMap<string, number>;
  /** Whether the form was seen in training, in any casing; for a table, whether it is one of its symbols. */
  knows(form: string): boolean;
  /** Fills the lattice. A table model throws an input error for a form that it does not know. */
  build(lattice: Lattice, sequence: Sequence): void;
  /**
   * For each confirmed token, the factor on its tag's weight that takes back what the model learnt from that
   * very token. `isLesson` says that the sequence is among those that the model was adapted to.
   */
  ownEvidence(sequence: Sequence, isLesson: boolean): number[];
}

/** A sentence to learn from. Tokens without a tag give context only. */
export interface Example {
  forms: readonly string[];
  tags: readonly (string | undefined)[];
}

export function indexOfEach(items: readonly string[]): Map<string, number> {
  const index = new Map<string, number>();
  for (let position = 0; position < items.length; position++) index.set(items[position], position);
  return index;
}
