import { kindOfLine } from "./layouts/lines.js";
import { endOfMarkup, MAX_INLINE_MARKUP } from "./layouts/markup.js";
import { forEachLine, isSpace } from "./scan.js";
import type { Format } from "./sentence.js";

/** A stretch of a file that can be read alone: a sentence with the lines that end it, or a part of a long one. */
export interface Stretch {
  text: string;
  lineBreaks: number;
  /** Whether the sentence ends with it. */
  closes: boolean;
}

const PART_LINES = 256;
const PART_CHARACTERS = 1500;

/** Cuts a text, without reading its tokens, into stretches whose size does not grow with the sentences'. */
export function cutIntoStretches(text: string, format: Format): Stretch[] {
  const stretches: Stretch[] = [];
  let from = 0;
  let lineBreaks = 0;
  let closes = false;
  const cut = (at: number): void => {
    stretches.push({ text: text.slice(from, at), lineBreaks, closes });
    from = at;
    lineBreaks = 0;
    closes = false;
  };
  forEachLine(text, (start, end) => {
    if (closes || lineBreaks >= PART_LINES) cut(start);
    const kind = kindOfLine(text, start, end, format);
    const isWords = format.layout === "tok" && kind === "content";
    while (isWords && end - Math.max(from, start) > 2 * PART_CHARACTERS) {
      const gap = gapAfter(text, Math.max(from, start) + PART_CHARACTERS, end);
      if (gap < 0) break;
      cut(gap);
    }
    if (end === text.length) return;
    lineBreaks++;
    closes = !format.multiline || kind === "break";
  });
  if (from < text.length) cut(text.length);
  return stretches;
}

/** The offset after the last complete line that ends a sentence, or 0. The text may stop anywhere. */
export function lastSentenceEnd(text: string, format: Format): number {
  let found = 0;
  let pending = false;
  forEachLine(text, (start, end) => {
    if (pending) found = start;
    pending = !format.multiline || kindOfLine(text, start, end, format) === "break";
  });
  // A final CR may be half of a CRLF.
  return pending && text.endsWith("\n") ? text.length : found;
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
