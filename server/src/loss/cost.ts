import { bestMixedPath } from "../hmm/paths.js";
import { validLabelPath } from "./label-valid.js";
import type { LossFunction } from "./loss.js";

/** Showing a tag risks Σ over true tags t of p(t | s) · cost(t, shown). Those risks add up along a path. */
export const cost: LossFunction = {
  description: "The cheapest possible sequence, by what each confusion costs under costs in tagsure.json.",

  decode(lattice, posterior, _, { costOf }) {
    if (!costOf) return validLabelPath(lattice, posterior);
    const { columns, firstNode, tags } = lattice;
    const { marginals } = posterior;
    const savings = new Float64Array(lattice.nodes);
    for (let column = 1; column < columns - 1; column++)
      for (let shown = firstNode[column]; shown < firstNode[column + 1]; shown++)
        for (let truth = firstNode[column]; truth < firstNode[column + 1]; truth++)
          if (marginals[truth] > 0) savings[shown] -= marginals[truth] * costOf(tags[truth], tags[shown]);
    const path = bestMixedPath(lattice, posterior, 0, 1, savings);
    return { ...path, expectedLoss: path.nodes.reduce((sum, node) => sum - savings[node], 0) };
  },

  expectedLoss: ({ expectedWrong }) => expectedWrong,
};
