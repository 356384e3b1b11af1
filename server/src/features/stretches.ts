// The tokens that a key acts on where tags mark spans: those of the selection, or of the span at the cursor.
import type { Position, Range } from "vscode-languageserver";
import { OUTSIDE, type Stretch } from "../corpus/marking.js";
import { endOf } from "../corpus/sentence.js";
import type { Analysis, Located } from "../document/analysis.js";
import { isCut } from "../document/window.js";
import { InputError } from "../errors.js";
import { shownLineOf, passageAround } from "../tagger/evidence/passage.js";
import { isLessonFor } from "../tagger/models.js";
import { choicesFor, type SpanChoice } from "../tagger/spans.js";

/** A stretch, counted from its `anchor`. */
export interface PlacedStretch extends Stretch {
  anchor: Located;
  isSelection: boolean;
}

/** Its anchor is its last token, which has its hint. Nothing where tokens are decided one by one. */
export function stretchAt(
  analysis: Analysis,
  position: Position,
  selection?: Range,
): PlacedStretch | undefined {
  const selected = selection && analysis.tagging.notation ? selectedIn(analysis, selection) : [];
  if (selected.length > 0)
    return {
      anchor: selected.at(-1)!,
      first: 1 - selected.length,
      last: 0,
      type: OUTSIDE,
      isSelection: true,
    };
  const found = analysis.tokenAt(position);
  if (!found?.tagged.span) return undefined;
  const { first, last, type } = found.tagged.span;
  return { anchor: analysis.beside(found, last)!, first: first - last, last: 0, type, isSelection: false };
}

export function tokensOf(
  analysis: Analysis,
  anchor: Located,
  { first, last }: Omit<Stretch, "type">,
): Located[] {
  return Array.from({ length: last - first + 1 }, (_, nth) => analysis.beside(anchor, first + nth)!);
}

/** From the first form to the last, or with `withTags` to the last one's tag. */
export function rangeOfTokens(tokens: readonly Located[], withTags = false): Range {
  const [first, last] = [tokens[0], tokens.at(-1)!];
  const { token } = last.tagged;
  return {
    start: first.segment.locator().positionAt(first.tagged.token.start),
    end: last.segment.locator().positionAt(withTags ? endOf(token) : token.end),
  };
}

/** A concordance line, with the stretch in the place of a form. */
export function contextOfStretch(
  analysis: Analysis,
  anchor: Located,
  stretch: Omit<Stretch, "type">,
): string {
  const form = tokensOf(analysis, anchor, stretch)
    .map(({ tagged }) => tagged.token.form)
    .join(" ");
  const tokenAt = (at: number): { form: string } | undefined =>
    at === 0 ? { form } : analysis.beside(anchor, at + (at < 0 ? stretch.first : stretch.last))?.tagged.token;
  return shownLineOf(passageAround(tokenAt, 0));
}

/** What the tokens may be, as if none of them had a written tag. */
export function spanChoices(analysis: Analysis, anchor: Located, stretch: Stretch): SpanChoice[] {
  const { tagging } = analysis;
  const { centre, decoded, tokens, window } = analysis.solve(anchor.segment);
  const at = centre.first + anchor.index;
  const [first, last] = [at + stretch.first, at + stretch.last];
  if (first < 0 || last >= tokens.length) throw new InputError("That is too many tokens for one span.");
  const isLesson = isLessonFor(
    tagging.models.suggesting,
    isCut(window) ? undefined : tokens.map(({ form }) => form),
  );
  const odds = decoded?.hasPath ? decoded.openSpans(first, last, isLesson) : undefined;
  return choicesFor({ ...stretch, first, last }, at, tokens, tagging.notation!, odds);
}

/** The tokens that the selection has some of. */
function selectedIn(analysis: Analysis, selection: Range): Located[] {
  const selected: Located[] = [];
  let isParted = false;
  for (const segment of analysis.document.segmentsIn(selection)) {
    isParted ||= selected.length > 0 && segment.opens;
    const { offsetAt } = segment.locator();
    const [start, end] = [offsetAt(selection.start), offsetAt(selection.end)];
    analysis.view(segment).taggedTokens.forEach((tagged, index) => {
      if (start === end || tagged.token.start >= end || endOf(tagged.token) <= start) return;
      if (isParted) throw new InputError("A span lies within one sentence, and the selection is in several.");
      selected.push({ segment, index, tagged });
    });
  }
  return selected;
}
