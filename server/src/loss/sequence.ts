import { mostProbablePath, viterbi } from "../hmm/paths.js";
import type { LossFunction } from "./loss.js";

export const sequence: LossFunction = {
  description: "The most probable whole sentence. Best when one wrong tag spoils the sentence.",
  decode: mostProbablePath,
  decodeAlone: viterbi,
  expectedLoss: ({ probability }) => 1 - probability,
};
