import { grown } from "../hmm/buffers.js";
import type { Chain } from "../hmm/chain.js";
import { SecondPass } from "./second-pass/second-pass.js";
import type { Source } from "./tables.js";
import { Edges } from "./weights/edges.js";
import { Vocabulary } from "./weights/vocabulary.js";
import type { Speller } from "./words/speller.js";

/** Builds a trained model's chains. It keeps every word that it meets, so its owner makes another once it `isFull`. */
export class Engine {
  /** [columns] Those of the sentence that was looked up last. */
  entries = new Int32Array(64);
  readonly vocabulary: Vocabulary;
  readonly edges: Edges;
  readonly secondPass: SecondPass | null;

  constructor(source: Source, speller: Speller) {
    const { statistics, smoothing, secondPass, isVerb, vectors } = source;
    const vocabulary = new Vocabulary(source, speller);
    this.vocabulary = vocabulary;
    this.edges = new Edges(vocabulary, statistics, smoothing, !source.hasSpans);
    this.secondPass = secondPass ? new SecondPass(secondPass, isVerb, vectors, vocabulary.arena) : null;
  }

  get isFull(): boolean {
    return this.vocabulary.isFull;
  }

  /** Sets `entries`. The forms are ranges of `units`, whose starts and ends are in `bounds`. */
  lookUp(units: Uint16Array, bounds: Int32Array, count: i32): void {
    if (this.edges.isFull) this.edges.clear();
    if (count + 2 > this.entries.length) this.entries = grown(this.entries, count + 2);
    this.vocabulary.lookUp(units, bounds, count, this.entries);
  }

  /** Fills the chain from `entries`, by the HMM alone. */
  fill(chain: Chain, tokens: i32): void {
    const { vocabulary, edges, entries } = this;
    edges.prefetch(entries, tokens + 2);
    chain.reset();
    for (let column = 1; column <= tokens; column++)
      vocabulary.addColumn(chain, entries[column], edges.between(entries[column - 1], entries[column]));
    chain.addBoundary(edges.between(entries[tokens], entries[tokens + 1]));
    chain.edges = edges.cells;
  }

  /** Lets the second pass, if there is one, adjust the chain that was filled last. */
  adjust(chain: Chain): void {
    const { secondPass } = this;
    if (secondPass) secondPass.adjust(chain, this.entries);
  }
}
