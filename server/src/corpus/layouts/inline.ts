import { isSpace } from "../scan.js";
import type { Fault, Format, Token } from "../sentence.js";
import type { Tagset } from "../tagset.js";
import { cellToken, PLAIN, splitCells } from "./cells.js";
import { endOfMarkup, startOfClosingMarkup } from "./markup.js";
import { isForeignTag, separatorBefore } from "./suffixes.js";

const LESS_THAN = 60;
const BACKSLASH = 92;

/** Adds the tokens of one line of `tok` to `tokens`. */
export function readInline(
  text: string,
  lineStart: number,
  lineEnd: number,
  line: number,
  format: Format,
  tagset: Tagset,
  tokens: Token[],
  report: (fault: Fault) => void,
): void {
  const { separator, column } = format;
  const separatorCode = separator.charCodeAt(0);
  for (let start = lineStart; start < lineEnd;) {
    let code = text.charCodeAt(start);
    if (isSpace(code)) {
      start++;
      continue;
    }
    const markupEnd = code === LESS_THAN ? endOfMarkup(text, start) : start;
    // One word of markup with a tag after it is a token.
    if (markupEnd > start && (text[markupEnd] !== separator || text.slice(start, markupEnd).includes(" "))) {
      start = markupEnd;
      continue;
    }
    let next = start;
    let isPlain = true;
    do {
      if (code === separatorCode || code === LESS_THAN) isPlain = false;
    } while (++next < lineEnd && !isSpace((code = text.charCodeAt(next))));
    const end = isPlain ? next : startOfClosingMarkup(text, start, next);
    if (column) {
      const token = factoredToken(text, start, end, line, format, tagset);
      if (token) tokens.push(token);
      else report({ line, start, end, message: `expected the form in factor ${format.formColumn}` });
    } else if (isPlain) {
      const form = text.slice(start, end);
      const prefix = text.charCodeAt(end - 1) === BACKSLASH ? joint(form, separator) : separator;
      tokens.push({
        form,
        line,
        start,
        end,
        cells: [{ tag: undefined, foreignTag: undefined, start: end, end, prefix, syntax: PLAIN }],
      });
    } else {
      tokens.push(suffixedToken(text.slice(start, end), start, line, format, tagset));
    }
    start = next;
  }
}

/**
 * What goes between a form and its tag. `\/` is a literal slash, so a form that ends in a backslash
 * takes a second one before the separator.
 */
export function joint(written: string, separator: string): string {
  return written.charCodeAt(written.length - 1) === BACKSLASH ? `\\${separator}` : separator;
}

function suffixedToken(word: string, start: number, line: number, format: Format, tagset: Tagset): Token {
  const { separator } = format;
  const last = separatorBefore(word, word.length - 1, separator);
  let cut = -1;
  let tag: string | undefined;
  let foreignTag: string | undefined;
  // A tag may hold the separator itself, as `/` and `NOUN_SG` do. The longest tag wins.
  for (
    let at = last;
    at > 0 && word.length - at - 1 <= tagset.longest;
    at = separatorBefore(word, at, separator)
  ) {
    const known = tagset.find(word.slice(at + 1));
    if (known === undefined) continue;
    tag = known;
    cut = at;
  }
  if (cut < 0 && last > 0 && isForeignTag(word.slice(0, last), word.slice(last + 1), format, tagset)) {
    foreignTag = word.slice(last + 1);
    cut = last;
  }
  const written = cut < 0 ? word : word.slice(0, word.charCodeAt(cut - 1) === BACKSLASH ? cut - 1 : cut);
  const form = written.includes("\\") ? written.replaceAll(`\\${separator}`, () => separator) : written;
  const end = start + written.length;
  const prefix = joint(written, separator);
  return {
    form,
    line,
    start,
    end,
    cells: [{ tag, foreignTag, start: end, end: start + word.length, prefix, syntax: PLAIN }],
  };
}

function factoredToken(
  text: string,
  start: number,
  end: number,
  line: number,
  format: Format,
  tagset: Tagset,
): Token | undefined {
  const cells = splitCells(text, start, end, format.separator);
  // A token that starts with the separator has the separator for its form.
  if (cells[1] === start) cells.splice(1, 2);
  const form = 2 * format.formColumn - 2;
  return cells[form] < cells[form + 1] ? cellToken(text, cells, line, format, tagset) : undefined;
}
