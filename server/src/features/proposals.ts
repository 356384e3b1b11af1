import type { Position, Range, TextEdit } from "vscode-languageserver";
import { applyEdits, read, tagEdit } from "../corpus/read.js";
import { type Cell, cellOf, type Edit, endOf, type Token } from "../corpus/sentence.js";
import { unknownTagMessage } from "../corpus/tagset.js";
import type { Analysis, Work } from "../document/analysis.js";
import type { Segment } from "../document/document.js";
import { windowAround } from "../document/window.js";
import { InputError } from "../errors.js";
import type { Action, Occurrence, Proposal } from "../protocol.js";
import { contextOf, isOpen, isSuggested, type TaggedToken } from "../tagger/findings.js";

/** The tags to write in one segment, by the index of their token. */
interface Change {
  tags: Map<number, string | undefined>;
  edits: Edit[];
  /** False where the tags are part of a possible sequence. */
  needsCheck: boolean;
}

/** With more tokens than this, each segment's edits are sent as one, which editors apply far faster. */
const MAX_SINGLE_EDITS = 2000;

/** The edits that carry out an action. The client decides whether to apply them. */
export function* propose(analysis: Analysis, action: Action): Work<Proposal> {
  const changes = new Map<Segment, Change>();
  const set = (
    segment: Segment,
    index: number,
    cell: Cell,
    tag: string | undefined,
    needsCheck: boolean,
  ): void => {
    const { tagset } = analysis.tagging;
    if (tag !== undefined && !tagset.has(tag)) throw new InputError(unknownTagMessage(tag, tagset));
    const change: Change = changes.get(segment) ?? { tags: new Map(), edits: [], needsCheck };
    if (!change.tags.has(index)) change.edits.push(tagEdit(cell, tag));
    change.tags.set(index, tag);
    changes.set(segment, change);
  };

  if (action.kind === "accept" || action.kind === "acceptSentence") {
    const { ranges, atLeast = 0 } = action.kind === "accept" ? action : { ranges: undefined };
    for (const segment of scopeOf(analysis, action)) {
      const { taggedTokens } = analysis.view(segment);
      const isInside = insideOf(segment, ranges);
      const needsCheck =
        !(segment.opens && segment.closes) || taggedTokens.some(({ impossible }) => impossible);
      taggedTokens.forEach((tagged, index) => {
        if (!isSuggested(tagged) || tagged.posterior < atLeast || !isInside(tagged)) return;
        set(segment, index, tagged.cell, tagged.tag, needsCheck);
      });
      yield;
    }
  } else {
    for (const { position, tag } of action.kind === "fill" ? action.tags : [{ tag: undefined, ...action }]) {
      const found = analysis.tokenAt(position);
      if (!found) continue;
      const { segment, index, tagged } = found;
      const isWanted =
        action.kind === "write"
          ? tag !== (tagged.cell.tag ?? tagged.cell.foreignTag)
          : action.kind === "fill"
            ? isOpen(tagged)
            : isSuggested(tagged);
      if (isWanted) set(segment, index, tagged.cell, action.kind === "acceptToken" ? tagged.tag : tag, true);
      yield;
    }
  }

  const tokens = [...changes.values()].reduce((sum, { edits }) => sum + edits.length, 0);
  const impossible = yield* newlyImpossible(analysis, changes);
  const edits: TextEdit[] = [];
  for (const [segment, change] of changes) {
    const { rangeOf } = segment.locator();
    const sorted = change.edits.sort((a, b) => a.start - b.start);
    for (const { start, end, text } of tokens > MAX_SINGLE_EDITS ? [merged(segment, sorted)] : sorted) {
      edits.push({ range: rangeOf(start, end), newText: text });
    }
    yield;
  }
  return { version: analysis.document.version, edits, tokens, impossible };
}

/** Where the word at the cursor stands without a tag. */
export function* occurrences(analysis: Analysis, position: Position): Work<Occurrence[]> {
  const { document, tagging } = analysis;
  const form = analysis.tokenAt(position)?.tagged.token.form.normalize();
  const isSame = (token: Token): boolean => token.form.normalize() === form;
  const found: Occurrence[] = [];
  for (const segment of form === undefined ? [] : document.segments) {
    if (read(segment.text, document.format, tagging.tagset).sentences[0]?.some(isSame)) {
      const { taggedTokens } = analysis.view(segment);
      const { positionAt } = segment.locator();
      taggedTokens.forEach((tagged, index) => {
        if (!isOpen(tagged) || !isSame(tagged.token)) return;
        found.push({
          position: positionAt(tagged.token.start),
          context: contextOf(taggedTokens, index),
          suggestion: tagged.tag,
        });
      });
    }
    yield;
  }
  return found;
}

function scopeOf({ document }: Analysis, action: Action & { kind: "accept" | "acceptSentence" }): Segment[] {
  if (action.kind === "acceptSentence")
    return windowAround(document, document.segmentAt(action.position), Infinity).segments;
  return action.ranges?.flatMap((range) => document.segmentsIn(range)) ?? document.segments;
}

function insideOf(segment: Segment, ranges: Range[] | undefined): (tagged: TaggedToken) => boolean {
  if (!ranges) return () => true;
  const { offsetAt } = segment.locator();
  const spans = ranges.map(({ start, end }) => [offsetAt(start), offsetAt(end)]);
  return ({ token }) => spans.some(([start, end]) => endOf(token) > start && token.start < end);
}

function* newlyImpossible(analysis: Analysis, changes: Map<Segment, Change>): Work<number> {
  const checked = new Set<Segment>();
  let count = 0;
  for (const [segment, { needsCheck }] of changes) {
    if (!needsCheck || checked.has(segment)) continue;
    const { parts, decoded } = analysis.solve(segment, (each, tokens) =>
      changes.get(each)?.tags.forEach((tag, index) => (cellOf(tokens[index]).tag = tag)),
    );
    for (const part of parts) checked.add(part.segment);
    const after = decoded?.conflicts ?? [];
    const before = after.length > 0 ? analysis.solve(segment).decoded!.conflicts : [];
    if (after.some((token) => !before.includes(token))) count++;
    yield;
  }
  return count;
}

function merged({ text }: Segment, edits: Edit[]): Edit {
  const [start, end] = [edits[0].start, edits[edits.length - 1].end];
  return { start, end, text: applyEdits(text.slice(0, end), edits).slice(start) };
}
