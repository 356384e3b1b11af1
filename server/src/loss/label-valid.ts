import { bestMixedPath, labelPath } from "../hmm/paths.js";
import type { LossFunction } from "./loss.js";

export const labelValid: LossFunction = {
  description: "Fewest wrong tags among the sequences that are possible. Good for entity spans.",
  decode(lattice, posterior) {
    const label = labelPath(lattice, posterior);
    return label.logProbability > -Infinity ? label : bestMixedPath(lattice, posterior, 0, 1);
  },
  expectedLoss: ({ expectedWrong }) => expectedWrong,
};
