import type { Position, Range } from "vscode-languageserver";
import { OUTSIDE } from "../corpus/marking.js";
import { read } from "../corpus/read.js";
import type { Analysis, Located, Work } from "../document/analysis.js";
import type { Occurrence } from "../protocol.js";
import { wordOf } from "../tagger/evidence/passage.js";
import { markingOf } from "../tagger/spans.js";
import { hasOpenCell, suggestionOf } from "../tagger/token-tag.js";
import { contextOfStretch, stretchAt, tokensOf } from "./stretches.js";

/** Where the word at the cursor stands without a tag, in any casing. For a span or a selection, that is all its words. */
export function* occurrences(analysis: Analysis, position: Position, selection?: Range): Work<Occurrence[]> {
  const { document, tagging } = analysis;
  const placed = stretchAt(analysis, position, selection);
  const [origin, stretch] = [placed?.anchor ?? analysis.tokenAt(position), placed ?? { first: 0, last: 0 }];
  if (!origin) return [];
  const textOf = (tokens: Located[]): string =>
    tokens
      .map(({ tagged }) => tagged.token.form)
      .join("\t")
      .normalize();
  const [text, lastWord] = [textOf(tokensOf(analysis, origin, stretch)), wordOf(origin.tagged.token.form)];
  const found: Occurrence[] = [];
  for (const segment of document.segments) {
    if (
      read(segment.text, document.format, tagging.tagset).sentences[0]?.some(
        ({ form }) => wordOf(form) === lastWord,
      )
    ) {
      const { positionAt } = segment.locator();
      analysis.view(segment).taggedTokens.forEach((tagged, index) => {
        const anchor = { segment, index, tagged };
        if (wordOf(tagged.token.form) !== lastWord || !analysis.beside(anchor, stretch.first)) return;
        const tokens = tokensOf(analysis, anchor, stretch);
        if (wordOf(textOf(tokens)) !== wordOf(text) || !tokens.every((each) => hasOpenCell(each.tagged)))
          return;
        const [head, tail] = [tokens[0].tagged.span, tagged.span];
        const isOutside = tokens.every((each) => each.tagged.span?.type === OUTSIDE);
        found.push({
          position: positionAt(tagged.token.start),
          context: contextOfStretch(analysis, anchor, stretch),
          suggestion: isOutside ? markingOf({ ...stretch, type: OUTSIDE }) : suggestionOf(tagged),
          isRecased: textOf(tokens) !== text,
          within: [head?.first && head, tail?.last && tail].flatMap((span) =>
            span && span.type !== OUTSIDE ? span.words : [],
          )[0],
        });
      });
    }
    yield;
  }
  return found;
}
