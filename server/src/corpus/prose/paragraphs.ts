import { forEachLine, skipSpace } from "../scan.js";

/** Text without blank lines is judged in runs of about this many lines, so that it can be streamed. */
const RUN_LINES = 200;
/** Editors and mailers wrap between these widths. */
const [NARROWEST, WIDEST] = [40, 120];
const ENDS_SENTENCE = /[.!?…]["'”’)\]]?$/;
const LIST_ITEM = /^(?:[-*•–>#]+|\(?\d{1,2}[.)]|\(?[a-z]\))\s/;

/** Cuts a text after each blank line. The last part is the paragraph that more text would continue, and may be empty. */
export function splitParagraphs(text: string): string[] {
  const paragraphs: string[] = [];
  let [from, lines, isOver] = [0, 0, false];
  forEachLine(text, (start, end) => {
    if (isOver) {
      paragraphs.push(text.slice(from, start));
      [from, lines] = [start, 0];
    }
    lines++;
    isOver =
      skipSpace(text, start, end) === end ||
      lines >= 2 * RUN_LINES ||
      (lines >= RUN_LINES && ENDS_SENTENCE.test(text.slice(start, end).trimEnd()));
  });
  return [...paragraphs, ...(isOver ? [text.slice(from), ""] : [text.slice(from)])];
}

/**
 * The lines of a paragraph, joined again where they were hard-wrapped. A wrapped line is one on which the next
 * word would hardly have fitted, in a paragraph where most lines are such. Any other line break ends a sentence.
 */
export function unwrap(paragraph: string): string[] {
  const lines = paragraph
    .trimEnd()
    .split(/\r\n|[\r\n]/)
    .map((line) => line.trimEnd());
  // A long address overruns the margin, since it cannot be wrapped.
  const width = Math.max(...lines.map((line) => (/\S{30}/.test(line.slice(-30)) ? 0 : line.length)));
  if (width < NARROWEST || width > WIDEST) return lines;
  const isFull = lines.slice(1).map((line, index) => {
    const next = line.trimStart();
    return !LIST_ITEM.test(next) && lines[index].length + 1 + next.split(/\s/, 1)[0].length > 0.9 * width;
  });
  const full = lines.filter((_, index) => isFull[index]);
  const open = full.filter((line) => !ENDS_SENTENCE.test(line));
  if (full.length < 0.7 * isFull.length || open.length < 0.4 * full.length) return lines;
  // Two lines are little to go by: the first may be a heading.
  if (lines.length === 2 && width < 60 && !/^\s*\p{Ll}/u.test(lines[1])) return lines;
  const joined = [lines[0]];
  for (const [index, wraps] of isFull.entries()) {
    if (wraps) joined[joined.length - 1] += ` ${lines[index + 1].trimStart()}`;
    else joined.push(lines[index + 1]);
  }
  return joined;
}
