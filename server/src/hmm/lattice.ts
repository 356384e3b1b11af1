import { type EdgeBuffer, grown } from "./buffers.js";
import { Chain } from "./chain.js";

/** A chain, with all that the losses and the editor ask of it. */
export class Lattice extends Chain {
  private ownEdges: EdgeBuffer | undefined;

  get tokens(): number {
    return this.columns - 2;
  }

  get edgeCount(): number {
    let count = 0;
    for (let column = 1; column < this.columns; column++) count += this.blockSize(column);
    return count;
  }

  /** A lattice that takes no more room than it needs, and borrows the same edges. */
  copy(): Lattice {
    const { columns, nodes, edges, extreme } = this;
    return Object.assign(new Lattice(), {
      columns,
      edges,
      extreme,
      firstNode: this.firstNode.slice(0, columns + 1),
      firstEdge: this.firstEdge.slice(0, columns),
      tags: this.tags.slice(0, nodes),
      weights: this.weights.slice(0, nodes),
      openWeights: this.openWeights.slice(0, nodes),
    });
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

  /** Makes `column` independent of the one before. */
  detach(column: number): void {
    if (this.edges !== this.ownEdges) this.copyEdges();
    const block = this.firstEdge[column];
    this.edges.fill(1, block, block + this.blockSize(column));
  }

  private blockSize(column: number): number {
    return this.size(column) * this.size(column - 1);
  }

  /** Gives each column a block of its own, in a buffer of the same precision. */
  private copyEdges(): void {
    const { edges, firstEdge } = this;
    const copy = (this.edges = this.ownEdges = grown(edges.subarray(0, 0), this.edgeCount));
    for (let column = 1, cell = 0; column < this.columns; column++) {
      const block = firstEdge[column];
      const size = this.blockSize(column);
      firstEdge[column] = cell;
      for (let edge = block; edge < block + size; edge++) copy[cell++] = edges[edge];
    }
  }
}
