import { type Range, type SemanticTokens, SemanticTokensBuilder } from "vscode-languageserver";
import type { Analysis, Work } from "../document/analysis.js";
import { MAX_HINTS } from "./hints.js";

/** A standard type, which every theme colours. */
export const HIGHLIGHT_LEGEND = { tokenTypes: ["type"], tokenModifiers: [] };

/** Colours exactly the confirmed tags, which a grammar cannot do without knowing the model. */
export function* highlights(analysis: Analysis, range: Range): Work<SemanticTokens> {
  const builder = new SemanticTokensBuilder();
  let count = 0;
  for (const segment of analysis.document.segmentsIn(range)) {
    if (count > MAX_HINTS) break;
    const { positionAt } = segment.locator();
    for (const { cell } of analysis.view(segment).taggedTokens) {
      count++;
      if (cell.tag === undefined) continue;
      const { line, character } = positionAt(cell.start);
      builder.push(line, character, cell.end - cell.start, 0, 0);
    }
    yield;
  }
  return { data: builder.build().data };
}
