import { type EdgeBuffer, grown } from "./buffers.js";

/** Marks a token that has no confirmed tag, or a column with no clamped node. */
export const OPEN = -1;

/** A rescaled value below this may underflow at the next step, so the work is redone in logarithms. */
export const FAINT = 1e-100;

/**
 * The weighted tag sequences of one sentence, in flat buffers that are reused between sentences.
 *
 * Column 0 is the start, columns 1..n are the tokens and column n + 1 is the stop. The start and the
 * stop have one node each, so no recurrence needs a special case for them. A path's weight is the
 * product of its nodes' and edges' weights, and p(c | s) is its share of the sum over all paths.
 */
export class Chain {
  columns: i32 = 0;
  /** [columns + 1] Column c owns the nodes firstNode[c] .. firstNode[c + 1] - 1, in the order of their tags. */
  firstNode = new Int32Array(64);
  /** [columns] Where the block [nodes of c][nodes of c - 1] starts in `edges`. Columns may share a block. */
  firstEdge = new Int32Array(64);
  /** [nodes] */
  tags = new Int32Array(256);
  /** [nodes] Emission weights, zero for the rivals of a confirmed tag. */
  weights = new Float64Array(256);
  /** [nodes] Emission weights as if nothing were confirmed. */
  openWeights = new Float64Array(256);
  /** The builder's own buffer, lent so that no block is copied. Neither side may change a block in it. */
  edges: EdgeBuffer = new Float32Array(0);
  /** Set by a builder whose weights are so small or large that their products could leave a double's range. */
  extreme: boolean = false;

  get nodes(): i32 {
    return this.firstNode[this.columns];
  }

  /** Forgets the last sentence and adds the start column. */
  reset(): void {
    this.columns = 0;
    this.extreme = false;
    this.addBoundary(0);
  }

  /** Adds a column that is entered through `block`, and returns its first node. The caller sets each node. */
  addColumn(size: i32, block: i32): i32 {
    if (this.columns + 2 > this.firstNode.length) {
      this.firstNode = grown(this.firstNode, this.columns + 2);
      this.firstEdge = grown(this.firstEdge, this.columns + 2);
    }
    const first = this.firstNode[this.columns];
    if (first + size > this.tags.length) {
      this.tags = grown(this.tags, first + size);
      this.weights = grown(this.weights, first + size);
      this.openWeights = grown(this.openWeights, first + size);
    }
    this.firstEdge[this.columns] = block;
    this.firstNode[++this.columns] = first + size;
    return first;
  }

  addBoundary(block: i32): void {
    this.setNode(this.addColumn(1, block), OPEN, 1, OPEN);
  }

  setNode(node: i32, tag: i32, weight: number, confirmed: i32): void {
    this.tags[node] = tag;
    this.openWeights[node] = weight;
    this.weights[node] = confirmed === OPEN || confirmed === tag ? weight : 0;
  }
}

/** Divides a column by `total`. Returns false when it is empty or holds a faint value. */
export function rescale(values: Float64Array, first: i32, end: i32, total: number): boolean {
  if (!(total > 0)) return false;
  for (let node = first; node < end; node++) {
    const value = (values[node] /= total);
    if (value < FAINT && value > 0) return false;
  }
  return true;
}
