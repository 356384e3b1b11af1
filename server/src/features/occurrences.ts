import type { Position } from "vscode-languageserver";
import { read } from "../corpus/read.js";
import type { Token } from "../corpus/sentence.js";
import type { Analysis, Work } from "../document/analysis.js";
import type { Occurrence } from "../protocol.js";
import { contextOf } from "../tagger/findings.js";
import { hasOpenCell, suggestionOf } from "../tagger/token-tag.js";

/** Where the word at the cursor stands without a tag, in any casing. */
export function* occurrences(analysis: Analysis, position: Position): Work<Occurrence[]> {
  const { document, tagging } = analysis;
  const form = analysis.tokenAt(position)?.tagged.token.form.normalize();
  const folded = form?.toLowerCase();
  const isSame = (token: Token): boolean => token.form.normalize().toLowerCase() === folded;
  const found: Occurrence[] = [];
  for (const segment of form === undefined ? [] : document.segments) {
    if (read(segment.text, document.format, tagging.tagset).sentences[0]?.some(isSame)) {
      const { taggedTokens } = analysis.view(segment);
      const { positionAt } = segment.locator();
      taggedTokens.forEach((tagged, index) => {
        if (!hasOpenCell(tagged) || !isSame(tagged.token)) return;
        found.push({
          position: positionAt(tagged.token.start),
          context: contextOf(taggedTokens, index),
          suggestion: suggestionOf(tagged),
          isRecased: tagged.token.form.normalize() !== form,
        });
      });
    }
    yield;
  }
  return found;
}
