import type { InlayHint, Position, Range } from "vscode-languageserver";
import { tagEdit } from "../corpus/read.js";
import { HASH_SEED, hashText } from "../model/counts/words.js";
import type { Analysis, Work } from "../document/analysis.js";
import { comparePositions } from "../document/document.js";
import { outwardFrom } from "../document/order.js";
import type { HintData } from "../protocol.js";
import { isSuggested } from "../tagger/findings.js";

/** Encoding an answer takes the server's one thread, so its size is bounded. */
export const MAX_HINTS = 50_000;

/** Names a hint's file. It is shorter than the URI, and the same after a restart. */
export function fileMark(uri: string): number {
  return hashText(HASH_SEED, uri);
}

/** The hints in a range, in order. Past the limit, those nearest to `focus`. */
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
      const isUncertain = tagged.posterior < tagging.threshold;
      if (!isSuggested(tagged) || (uncertainOnly && !isUncertain)) continue;
      const { start, end, text } = tagEdit(tagged.cell, tagged.tag);
      const slot = locator.rangeOf(start, end);
      if (comparePositions(slot.end, range.start) < 0 || comparePositions(slot.end, range.end) > 0) continue;
      const hint: InlayHint = {
        position: slot.end,
        label: (isRow ? tagged.tag : text) + (isUncertain ? "?" : ""),
        textEdits: [{ range: slot, newText: text }],
        data: [mark, tagged.tag] satisfies HintData,
      };
      if (isRow) hint.paddingLeft = true;
      hints.push(hint);
    }
    count += hints.length;
    yield;
  }
  return { hints: found.flat(), isCut: false };
}
