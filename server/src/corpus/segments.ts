import type { Format, LineKind } from "./format.js";
import { classifyLines } from "./lines.js";
import { endOfMarkup, MAX_INLINE_MARKUP } from "./markup.js";
import { isSpace } from "./characters.js";

/** A part of a file that can be read alone: a sentence with the lines that end it, or a few hundred tokens of a long one. */
export interface SegmentText {
  text: string;
  lineBreaks: number;
  /** Whether the sentence ends with it. */
  closes: boolean;
}

const SEGMENT_LINES = 256;
const SEGMENT_CHARACTERS = 1500;

/** Cuts a text, without reading its tokens, into segments whose size does not grow with the sentences'. */
export function cutIntoSegments(text: string, format: Format): SegmentText[] {
  const segments: SegmentText[] = [];
  let from = 0;
  let lineBreaks = 0;
  let closes = false;
  const cut = (at: number): void => {
    segments.push({ text: text.slice(from, at), lineBreaks, closes });
    from = at;
    lineBreaks = 0;
    closes = false;
  };
  classifyLines(text, format, (kind, start, end) => {
    closes ||= kind === "opening";
    // A row's kind may depend on the row before, which is lost unless that gives the same kind as no row does.
    if (closes || (lineBreaks >= SEGMENT_LINES && kind === "content")) cut(start);
    const isWords = format.layout === "tok" && kind === "content";
    while (isWords && end - Math.max(from, start) > 2 * SEGMENT_CHARACTERS) {
      const gap = gapAfter(text, Math.max(from, start) + SEGMENT_CHARACTERS, end);
      if (gap < 0) break;
      cut(gap);
    }
    if (end === text.length) return;
    lineBreaks++;
    closes = endsSentence(kind, format);
  });
  if (from < text.length) cut(text.length);
  return segments;
}

/** The offset of the last sure end of a sentence, or 0. The text may stop anywhere. */
export function lastSentenceEnd(text: string, format: Format): number {
  let found = 0;
  let pending = false;
  classifyLines(text, format, (kind, start, end) => {
    if (pending || (kind === "opening" && end < text.length)) found = start;
    pending = endsSentence(kind, format);
  });
  // A final CR may be half of a CRLF.
  return pending && text.endsWith("\n") ? text.length : found;
}

/** A skipped line goes with the sentence after it, which keeps a heading in one piece. */
function endsSentence(kind: LineKind, { multiline }: Format): boolean {
  return kind === "break" || (!multiline && kind !== "skip");
}

/** The start of a word in mid-line that is neither in markup nor next to it, so that each side reads the same alone. */
function gapAfter(text: string, from: number, end: number): number {
  let markupEnd = 0;
  for (let at = Math.max(0, from - MAX_INLINE_MARKUP), before = ""; at < end; at++) {
    if (isSpace(text.charCodeAt(at))) continue;
    const character = text[at];
    const startsWord = at > from && isSpace(text.charCodeAt(at - 1));
    if (startsWord && at >= markupEnd && character !== "<" && before !== ">") return at;
    if (character === "<") markupEnd = Math.max(markupEnd, endOfMarkup(text, at));
    before = character;
  }
  return -1;
}
