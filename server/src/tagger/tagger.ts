import { decode, expectedLoss, type Loss } from "../loss/losses.js";
import { Posterior } from "../hmm/forward-backward.js";
import { Lattice, OPEN } from "../hmm/lattice.js";
import { deadEnds, impossibleSteps, type Path, viterbi } from "../hmm/paths.js";
import { checkSequenceLength } from "../limits.js";
import type { Model, Sequence } from "../model/model.js";

export interface Marginal {
  tag: string;
  probability: number;
}

/** One decoder's answer. */
export interface Decoding {
  /** Where no sequence is possible, a table model leaves the open tokens without a tag. */
  tags: (string | undefined)[];
  posteriors: number[];
  /** ln p(c | s), and -Infinity for an impossible sequence. */
  logProbability: number;
  /** Σᵢ p(cᵢ | s). */
  expectedRight: number;
  expectedLoss: number;
  /** The tokens that cannot follow the one before them. The index past the last token is the sentence's end. */
  impossible: number[];
}

/** Decodes one sequence at a time in reused buffers. Everything it returns is about the one last loaded. */
export class Tagger {
  readonly lattice = new Lattice();
  readonly posterior = new Posterior();
  /** Where the words and confirmed tags alone leave no path, numbered as in `Decoding.impossible`. */
  conflicts: number[] = [];
  private sequence: Sequence = { forms: [], confirmed: [] };

  constructor(readonly model: Model) {}

  /** A trained model decodes each side of a conflict apart. A table is used as given, so it has no answer. */
  get hasPath(): boolean {
    return this.conflicts.length === 0 || this.model.kind === "trained";
  }

  sequenceOf(tokens: readonly { form: string; tag?: string }[]): Sequence {
    const { tagIndex } = this.model;
    return {
      forms: tokens.map(({ form }) => form),
      confirmed: tokens.map(({ tag }) => (tag === undefined ? OPEN : (tagIndex.get(tag) ?? OPEN))),
    };
  }

  load(sequence: Sequence): this {
    const { lattice, posterior } = this;
    this.build(sequence);
    if (sequence.forms.length === 0 || posterior.compute(lattice)) return this;
    for (const column of deadEnds(lattice)) {
      this.conflicts.push(column - 1);
      if (this.model.kind === "trained") lattice.detach(column);
    }
    if (this.hasPath) posterior.compute(lattice);
    return this;
  }

  /** The tags alone. For the sequence loss that saves the forward-backward pass, so nothing is loaded afterwards. */
  tagsOnly(sequence: Sequence, loss: Loss, lambda: number): Pick<Decoding, "tags" | "impossible"> {
    if (loss === "sequence") {
      this.build(sequence);
      const nodes = viterbi(this.lattice);
      if (nodes) return { tags: this.tagsAt(nodes), impossible: this.conflicts };
    }
    return this.load(sequence).decode(loss, lambda);
  }

  decode(loss: Loss, lambda: number): Decoding {
    const { confirmed } = this.sequence;
    if (this.hasPath && confirmed.length > 0) {
      return this.describe(decode(this.lattice, this.posterior, loss, lambda), loss, lambda);
    }
    const logProbability = this.hasPath ? 0 : -Infinity;
    const nowhere = { nodes: new Array<number>(confirmed.length + 2), logProbability, expectedRight: 0 };
    return {
      tags: confirmed.map((tag) => this.model.tags[tag]),
      posteriors: confirmed.map(() => 0),
      logProbability,
      expectedRight: 0,
      expectedLoss: expectedLoss(nowhere, loss, lambda),
      impossible: this.conflicts,
    };
  }

  describe(path: Path, loss: Loss, lambda: number): Decoding {
    const { marginals } = this.posterior;
    const tags = this.tagsAt(path.nodes);
    const logProbability = this.conflicts.length > 0 ? -Infinity : path.logProbability;
    return {
      tags,
      posteriors: tags.map((_, token) => marginals[path.nodes[token + 1]]),
      logProbability,
      expectedRight: path.expectedRight,
      expectedLoss: expectedLoss({ ...path, logProbability }, loss, lambda),
      impossible:
        logProbability > -Infinity
          ? this.conflicts
          : [...this.conflicts, ...impossibleSteps(this.lattice, path).map((column) => column - 1)],
    };
  }

  /** Every tag above zero, the most probable first. */
  marginals(token: number): Marginal[] {
    return this.hasPath
      ? this.ranked(token, this.posterior.marginals, this.lattice.firstNode[token + 1])
      : [];
  }

  /**
   * Returns a function from a token to its marginals as if its own tag were not confirmed, by a model that
   * has not learnt from that token. `isLesson` says that the model was adapted to this sequence.
   */
  openMarginals(isLesson: boolean): (token: number) => Marginal[] {
    const { lattice, posterior, sequence } = this;
    let factors: number[] | undefined;
    return (token) => {
      const written = sequence.confirmed[token];
      if (written === OPEN || !this.hasPath) return this.marginals(token);
      factors ??= this.model.ownEvidence(sequence, isLesson);
      const weights: number[] = [];
      for (let node = lattice.firstNode[token + 1]; node < lattice.firstNode[token + 2]; node++) {
        const factor = lattice.tags[node] === written ? factors[token] : 1;
        weights.push(posterior.context[node] * lattice.openWeights[node] * factor);
      }
      const total = weights.reduce((sum, weight) => sum + weight);
      const shares = weights.map((weight) => weight / total);
      return this.ranked(token, shares, 0);
    };
  }

  /** ln p(s), joint with the confirmed tags. Only a table model has one: a trained model's weights are relative. */
  logLikelihood(): number | undefined {
    if (this.model.kind !== "table" || this.sequence.forms.length === 0) return undefined;
    return this.hasPath ? this.posterior.logTotal : -Infinity;
  }

  private build(sequence: Sequence): void {
    checkSequenceLength(sequence.forms.length);
    this.sequence = sequence;
    this.conflicts = [];
    this.model.build(this.lattice, sequence);
  }

  private tagsAt(nodes: number[]): string[] {
    const tags = new Array<string>(nodes.length - 2);
    for (let token = 0; token < tags.length; token++)
      tags[token] = this.model.tags[this.lattice.tags[nodes[token + 1]]];
    return tags;
  }

  /** An insertion sort, which keeps ties in the order of the tags and is the quickest on so few. */
  private ranked(token: number, values: ArrayLike<number>, offset: number): Marginal[] {
    const { firstNode, tags } = this.lattice;
    const ranking = new Array<Marginal>(this.lattice.size(token + 1));
    let count = 0;
    for (let node = firstNode[token + 1]; node < firstNode[token + 2]; node++) {
      const probability = values[offset++];
      if (!(probability > 0)) continue;
      let rank = count++;
      for (; rank > 0 && ranking[rank - 1].probability < probability; rank--)
        ranking[rank] = ranking[rank - 1];
      ranking[rank] = { tag: this.model.tags[tags[node]], probability };
    }
    return count < ranking.length ? ranking.slice(0, count) : ranking;
  }
}

/** Says why the tags around `token`, an entry of `Decoding.impossible`, cannot be. */
export function impossibleMessage(tags: readonly (string | undefined)[], token: number): string {
  const [before, tag] = [tags[token - 1], tags[token]];
  if (token === tags.length && before !== undefined) return `${before} cannot end a sentence`;
  if (token === 0 && tag !== undefined) return `${tag} cannot start this sentence`;
  if (before !== undefined && tag !== undefined) return `${tag} cannot follow ${before} here`;
  return "no tag sequence gets past this token";
}
