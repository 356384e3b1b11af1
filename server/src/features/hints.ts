import type { InlayHint, Position, Range } from "vscode-languageserver";
import { NONE } from "../corpus/layers.js";
import { cellEdits } from "../corpus/write.js";
import { HASH_SEED, hashText } from "../model/counts/words.js";
import type { Analysis, Work } from "../document/analysis.js";
import { comparePositions } from "../document/document.js";
import { outwardFrom } from "../document/order.js";
import type { HintData } from "../protocol.js";
import { isSuggested, layersOf } from "../tagger/findings.js";
import { suggestionOf, sureness } from "../tagger/token-tag.js";
import { isDisputed } from "../tagger/votes.js";

/** Encoding an answer takes the server's one thread, so its size is bounded. */
export const MAX_HINTS = 50_000;

/** Names a hint's file. It is shorter than the URI, and the same after a restart. */
export function fileMark(uri: string): number {
  return hashText(HASH_SEED, uri);
}

/** The hints in a range, in order. Each confirms its own cell, and its data has the whole token's tag. Past the limit, those nearest to `focus`. */
export function* inlayHints(
  analysis: Analysis,
  range: Range,
  focus: Position,
  uncertainOnly = false,
): Work<{ hints: InlayHint[]; isCut: boolean }> {
  const { document, tagging } = analysis;
  const segments = document.segmentsIn(range);
  const found: InlayHint[][] = [];
  const isRow = document.format.layout !== "tok";
  const mark = fileMark(document.uri);
  let count = 0;
  for (const segment of outwardFrom(segments, document.segmentAt(focus))) {
    if (count >= MAX_HINTS) return { hints: found.flat(), isCut: true };
    const hints: InlayHint[] = (found[segment.index - segments[0].index] = []);
    const locator = segment.locator();
    for (const tagged of analysis.view(segment).taggedTokens) {
      const suggestion = suggestionOf(tagged);
      if (suggestion === undefined) continue;
      if (uncertainOnly && sureness(tagged) >= tagging.threshold && !isDisputed(tagged)) continue;
      const data: HintData = [mark, suggestion];
      for (const { cell, tag, posterior, votes } of layersOf(tagged)
        .filter(isSuggested)
        .sort((a, b) => a.cell.end - b.cell.end)) {
        const position = locator.positionAt(cell.end);
        if (comparePositions(position, range.start) < 0 || comparePositions(position, range.end) > 0)
          continue;
        const edits = cellEdits(tagged.token, [[cell, tag]]);
        const isAlone = isRow || tagged.token.row !== undefined;
        const label = isAlone ? (tag === NONE ? "∅" : tag) : edits[0].text;
        const hint: InlayHint = {
          position,
          label: label + (votes || posterior < tagging.threshold ? "?" : ""),
          textEdits: edits.map(({ start, end, text }) => ({
            range: locator.rangeOf(start, end),
            newText: text,
          })),
          data,
        };
        if (isAlone) hint.paddingLeft = true;
        hints.push(hint);
      }
    }
    count += hints.length;
    yield;
  }
  return { hints: found.flat(), isCut: false };
}
