import type { Posterior } from "./forward-backward.js";
import type { Lattice } from "./lattice.js";

/** The type of a tag that marks no span. */
export const NO_SPAN = -1;

/** How tags mark spans. The start and the stop, whose tag is -1, are outside. */
export interface SpanRoles {
  typeOf(tag: number): number;
  /** Whether the two tags, side by side, are in one span. */
  joins(before: number, tag: number): boolean;
}

/** Tokens count from 0. */
export interface LikelySpan {
  first: number;
  last: number;
  type: number;
  probability: number;
}

/**
 * The probability of each span: that of all the paths which have it, with just these ends and this type. Given the
 * words, the tags are still a Markov chain, so that is one pass over the span's tokens.
 *
 * It keeps what it needs of the lattice, which must have a possible path.
 */
export class SpanPosterior {
  readonly tokens: number;
  private readonly firstNode: Int32Array;
  private readonly tags: Int32Array;
  private readonly marginals: Float64Array;
  /** [nodes] Where the node's row starts in `steps`, less the next column's first node. */
  private readonly rows: Int32Array;
  /** p(the next node | this one, s). */
  private readonly steps: Float64Array;

  constructor(
    lattice: Lattice,
    { marginals }: Posterior,
    private readonly roles: SpanRoles,
  ) {
    const { columns, nodes, weights } = lattice;
    this.tokens = lattice.tokens;
    const firstNode = (this.firstNode = lattice.firstNode.slice(0, columns + 1));
    this.tags = lattice.tags.slice(0, nodes);
    this.marginals = marginals.slice(0, nodes);
    this.rows = new Int32Array(nodes);
    let cell = 0;
    for (let column = 1; column < columns; column++) cell += lattice.size(column) * lattice.size(column - 1);
    const steps = (this.steps = new Float64Array(cell));

    // In logarithms, since a node that is likely may have an onward weight that is tiny.
    const onward = new Float64Array(nodes);
    for (let column = columns - 1; column > 0; column--) {
      const [first, end] = [firstNode[column], firstNode[column + 1]];
      for (let from = firstNode[column - 1]; from < first; from++) {
        const row = (this.rows[from] = (cell -= end - first) - first);
        let [top, total] = [-Infinity, 0];
        for (let to = first; to < end; to++)
          top = Math.max(top, (steps[row + to] = Math.log(lattice.edge(column, from, to)) + onward[to]));
        for (let to = first; to < end; to++)
          total += steps[row + to] = top > -Infinity ? Math.exp(steps[row + to] - top) : 0;
        for (let to = first; to < end && total > 0; to++) steps[row + to] /= total;
        onward[from] = top + Math.log(total) + Math.log(weights[from]);
      }
    }
  }

  /** With `NO_SPAN`, the probability that all of the tokens are outside any span. */
  probabilityOf(first: number, last: number, type: number): number {
    let masses = this.starting(first + 1, type);
    for (let column = first + 2; column <= last + 1; column++) masses = this.going(column, masses, type);
    return Math.min(1, type === NO_SPAN ? sum(masses) : this.ending(last + 1, masses));
  }

  /** The spans that start at a token and are more probable than `floor`. */
  from(first: number, floor: number): LikelySpan[] {
    const { firstNode, tags, marginals, roles } = this;
    const types = new Set<number>();
    for (let node = firstNode[first + 1]; node < firstNode[first + 2]; node++)
      if (marginals[node] > 0) types.add(roles.typeOf(tags[node]));
    types.delete(NO_SPAN);
    const spans: LikelySpan[] = [];
    for (const type of types) {
      let masses = this.starting(first + 1, type);
      for (let last = first; sum(masses) > floor; masses = this.going(++last + 1, masses, type)) {
        const probability = Math.min(1, this.ending(last + 1, masses));
        if (probability > floor) spans.push({ first, last, type, probability });
      }
    }
    return spans;
  }

  /** The spans over `floor` that share a token with `first` .. `last`, the most probable first. */
  overlapping(first: number, last: number, floor: number): LikelySpan[] {
    let start = first;
    // A span that starts earlier still must have its later tokens joined too.
    while (start > 0 && this.joined(start - 1, first) > floor) start--;
    const spans: LikelySpan[] = [];
    for (; start <= last; start++)
      spans.push(...this.from(start, floor).filter((span) => span.last >= first));
    return spans.sort((a, b) => b.probability - a.probability);
  }

  /** The probability that these tokens are in one span, which may be longer. */
  joined(first: number, last: number): number {
    const { firstNode, marginals } = this;
    let masses = Array.from(marginals.subarray(firstNode[first + 1], firstNode[first + 2]));
    for (let column = first + 2; column <= last + 1; column++) masses = this.going(column, masses);
    return sum(masses);
  }

  /** How many spans the sentence is expected to have. */
  expectedCount(): number {
    let count = 0;
    for (let column = 1; column <= this.tokens; column++) count += sum(this.starting(column));
    return count;
  }

  /** [a column's nodes] The probability that a span of the type, or of any, starts there. */
  private starting(column: number, type?: number): number[] {
    const { firstNode, tags, marginals, rows, steps, roles } = this;
    const masses: number[] = [];
    for (let to = firstNode[column]; to < firstNode[column + 1]; to++) {
      const own = roles.typeOf(tags[to]);
      let mass = 0;
      if (type === undefined ? own !== NO_SPAN : own === type)
        for (let from = firstNode[column - 1]; from < firstNode[column]; from++)
          if (!roles.joins(tags[from], tags[to])) mass += marginals[from] * steps[rows[from] + to];
      masses.push(mass);
    }
    return masses;
  }

  /** Carries the masses of the column before into this one, along the steps that stay in the span, or outside. */
  private going(column: number, before: number[], type?: number): number[] {
    const { firstNode, tags, rows, steps, roles } = this;
    const masses: number[] = [];
    for (let to = firstNode[column]; to < firstNode[column + 1]; to++) {
      let mass = 0;
      for (let from = firstNode[column - 1], nth = 0; nth < before.length; from++, nth++) {
        if (before[nth] === 0) continue;
        if (type === NO_SPAN ? roles.typeOf(tags[to]) === NO_SPAN : roles.joins(tags[from], tags[to]))
          mass += before[nth] * steps[rows[from] + to];
      }
      masses.push(mass);
    }
    return masses;
  }

  private ending(column: number, masses: number[]): number {
    const { firstNode, tags, rows, steps, roles } = this;
    let total = 0;
    for (let from = firstNode[column], nth = 0; nth < masses.length; from++, nth++)
      for (let to = firstNode[column + 1]; to < firstNode[column + 2] && masses[nth] > 0; to++)
        if (!roles.joins(tags[from], tags[to])) total += masses[nth] * steps[rows[from] + to];
    return total;
  }
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
