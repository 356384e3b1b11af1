import { InputError } from "../errors.js";

/** Marks a token that has no confirmed tag, or a column with no clamped node. */
export const OPEN = -1;

const MAX_CELLS = 2 ** 27;

/**
 * The weighted tag sequences of one sentence, in flat buffers that are reused between sentences.
 *
 * Column 0 is the start, columns 1..n are the tokens and column n + 1 is the stop. The start and the
 * stop have one node each, so no recurrence needs a special case for them. A path's weight is the
 * product of its nodes' and edges' weights, and p(c | s) is its share of the sum over all paths.
 */
export class Lattice {
  columns = 0;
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
  edges = new Float64Array(1024);
  /** Set by a builder whose weights are so small or large that their products could leave a double's range. */
  extreme = false;
  private edgeCount = 0;

  get tokens(): number {
    return this.columns - 2;
  }

  get nodes(): number {
    return this.firstNode[this.columns];
  }

  /** Forgets the last sentence and adds the start column. */
  reset(): void {
    this.columns = 0;
    this.edgeCount = 0;
    this.extreme = false;
    this.addBoundary(0);
  }

  /** Reserves a block of edges, which the caller fills, and returns its offset. */
  addEdges(count: number): number {
    const block = this.edgeCount;
    this.edgeCount += count;
    if (this.edgeCount > this.edges.length) this.edges = grown(this.edges, this.edgeCount);
    return block;
  }

  /** Adds a column that is entered through `block`, and returns its first node. The caller sets each node. */
  addColumn(size: number, block: number): number {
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

  addBoundary(block: number): void {
    this.setNode(this.addColumn(1, block), OPEN, 1, OPEN);
  }

  setNode(node: number, tag: number, weight: number, confirmed: number): void {
    this.tags[node] = tag;
    this.openWeights[node] = weight;
    this.weights[node] = confirmed === OPEN || confirmed === tag ? weight : 0;
  }

  size(column: number): number {
    return this.firstNode[column + 1] - this.firstNode[column];
  }

  /** The weight of the edge from node `from` of the column before to node `to` of `column`. */
  edge(column: number, from: number, to: number): number {
    const before = this.firstNode[column - 1];
    const first = this.firstNode[column];
    return this.edges[this.firstEdge[column] + (to - first) * (first - before) + from - before];
  }

  /** Makes `column` independent of the one before. Its block must not be shared. */
  detach(column: number): void {
    const block = this.firstEdge[column];
    this.edges.fill(1, block, block + this.size(column) * this.size(column - 1));
  }
}

/** A copy of `buffer` with room for at least `length` items. */
export function grown<T extends Int32Array | Float32Array | Float64Array>(buffer: T, length: number): T {
  if (length > MAX_CELLS) {
    throw new InputError("the sequence is too long for a model with this many tags; add sentence breaks");
  }
  const copy = new (buffer.constructor as new (length: number) => T)(
    Math.min(MAX_CELLS, Math.max(length, buffer.length * 2)),
  );
  copy.set(buffer);
  return copy;
}
