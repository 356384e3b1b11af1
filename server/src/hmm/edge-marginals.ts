import type { Posterior } from "./forward-backward.js";
import type { Lattice } from "./lattice.js";

/**
 * Adds `factor` · p(the path takes the edge | s) to each edge's cell of `into`, which is laid out as the lattice's
 * edges are. No two columns may share a block.
 *
 *     p(u, v) = marginal(v) · forward(u) · edge(u, v) / Σ over u' of forward(u') · edge(u', v)
 */
export function addEdgeMarginals(
  lattice: Lattice,
  { marginals }: Posterior,
  factor: number,
  into: Float64Array,
): void {
  const { columns, firstNode, firstEdge, weights, edges } = lattice;
  const forward = new Float64Array(lattice.nodes).fill(1, 0, 1);
  for (let column = 1; column < columns; column++) {
    const before = firstNode[column - 1];
    const first = firstNode[column];
    const end = firstNode[column + 1];
    let total = 0;
    for (let to = first; to < end; to++) {
      if (weights[to] === 0) continue;
      const row = firstEdge[column] + (to - first) * (first - before) - before;
      let reach = 0;
      for (let from = before; from < first; from++) reach += forward[from] * edges[row + from];
      const scale = reach > 0 ? (factor * marginals[to]) / reach : 0;
      for (let from = before; from < first; from++)
        into[row + from] += scale * forward[from] * edges[row + from];
      total += forward[to] = reach * weights[to];
    }
    for (let to = first; to < end; to++) forward[to] /= total;
  }
}
