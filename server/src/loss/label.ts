import { labelPath } from "../hmm/paths.js";
import type { LossFunction } from "./loss.js";

export const label: LossFunction = {
  description: "Each token's most probable tag. Fewest wrong tags, but they may not fit together.",
  decode: labelPath,
  expectedLoss: ({ expectedWrong }) => expectedWrong,
};
