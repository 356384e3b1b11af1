import type { Posterior } from "../hmm/forward-backward.js";
import type { Lattice } from "../hmm/lattice.js";
import { bestMixedPath, labelPath, type Path } from "../hmm/paths.js";
import type { LossFunction } from "./loss.js";

export const labelValid: LossFunction = {
  description: "Fewest wrong tags among the sequences that are possible.",
  decode: validLabelPath,
  expectedLoss: ({ expectedWrong }) => expectedWrong,
};

export function validLabelPath(lattice: Lattice, posterior: Posterior): Path {
  const label = labelPath(lattice, posterior);
  return label.logProbability > -Infinity ? label : bestMixedPath(lattice, posterior, 0, 1);
}
