import { type Range, type SemanticTokens, SemanticTokensBuilder } from "vscode-languageserver";
import { cellOf } from "../corpus/sentence.js";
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
    for (const { token } of analysis.view(segment).taggedTokens) {
      count++;
      const cells = token.row ? token.cells.filter(({ isContext }) => !isContext) : [cellOf(token)];
      for (const cell of cells.sort((a, b) => a.start - b.start)) {
        if (cell.tag === undefined || cell.end === cell.start) continue;
        const { line, character } = positionAt(cell.start);
        builder.push(line, character, cell.end - cell.start, 0, 0);
      }
    }
    yield;
  }
  return { data: builder.build().data };
}
