// What the inspector draws.
import type { Position } from "vscode-languageserver-protocol";
import type { Loss } from "../protocol.js";

export interface InspectedPath {
  /** Those of the first layer. */
  tags: string[];
  /** Where a token has several layers, its joint tag. */
  analyses?: string[];
  probability: number;
  expectedWrong: number;
  /** Under the loss that picked it, unless that is the interpolated one. */
  expectedLoss?: number;
  /** The tokens that the path enters by an impossible step. The index past the last is the sentence's end. */
  impossible: number[];
}

export interface Inspection {
  uri: string;
  version: number;
  /** Whether the tokens are only a stretch of a longer sequence. */
  isExcerpt: boolean;
  /** The index of the token at the cursor. */
  cursor: number;
  tokens: { form: string; position: Position; confirmed?: string; marginals: [string, number][] }[];
  loss: Loss;
  lambda: number;
  paths: Record<Exclude<Loss, "interpolated">, InspectedPath>;
  /** The interpolated decoder's answers, each with the λ from which it holds. */
  steps: { from: number; path: InspectedPath }[];
  likeliest: InspectedPath[];
}
