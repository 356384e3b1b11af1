import * as vscode from "vscode";
import type { ReviewLoop } from "./review-loop.js";

const MOVES = [
  { name: "growEnd", label: "Take in the next token", edge: "end", step: 1 },
  { name: "shrinkEnd", label: "Let go of the last token", edge: "end", step: -1 },
  { name: "growStart", label: "Take in the token before", edge: "start", step: -1 },
  { name: "shrinkStart", label: "Let go of the first token", edge: "start", step: 1 },
] as const;

/** A key binding names the move. */
export async function resizeSpan(loop: ReviewLoop, given?: unknown): Promise<void> {
  const move =
    MOVES.find(({ name }) => name === given) ??
    (await vscode.window.showQuickPick(MOVES, { title: "Resize the span" }));
  if (move) await loop.resize(move.edge, move.step);
}
