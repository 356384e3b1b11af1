import { cellToken, splitCells } from "./cells.js";
import { skipSpace, skipWord } from "./scan.js";
import type { Format, Token } from "./sentence.js";
import { isAddress, type Tagset } from "./tagset.js";

/** Closing tags, and opening ones with attributes. A bare `<unk>` among words is a token. */
const INLINE_MARKUP = /(?:<\/[A-Za-z][\w:-]*>|<[A-Za-z][\w:-]*(?: [\w:-]+="[^"\r\n]{0,200}")+ ?\/?>)(?!\S)/y;

/** Adds the tokens of one line of `tok` to `tokens`. */
export function readInline(
  text: string,
  lineStart: number,
  lineEnd: number,
  line: number,
  format: Format,
  tagset: Tagset,
  tokens: Token[],
): void {
  for (let start = skipSpace(text, lineStart, lineEnd); start < lineEnd;) {
    let end = skipWord(text, start, lineEnd);
    if (text[start] === "<" && ((INLINE_MARKUP.lastIndex = start), INLINE_MARKUP.test(text))) {
      end = INLINE_MARKUP.lastIndex;
    } else if (format.column) {
      tokens.push(factoredToken(text, start, end, line, format, tagset));
    } else {
      tokens.push(suffixedToken(text.slice(start, end), start, line, format, tagset));
    }
    start = skipSpace(text, end, lineEnd);
  }
}

/**
 * What goes between a form and its tag. `\/` is a literal slash, so a form that ends in a backslash
 * takes a second one before the separator.
 */
export function joint(written: string, separator: string): string {
  return written.charCodeAt(written.length - 1) === 92 ? `\\${separator}` : separator;
}

function suffixedToken(word: string, start: number, line: number, format: Format, tagset: Tagset): Token {
  const { separator } = format;
  let written = word;
  let form = word;
  let tag: string | undefined;
  let foreignTag: string | undefined;
  if (word.includes(separator)) {
    const last = separatorBefore(word, word.length - 1, separator);
    // A tag may hold the separator itself, as `/` and `NOUN_SG` do. The longest tag wins.
    let cut = -1;
    for (
      let at = last;
      at > 0 && word.length - at - 1 <= tagset.longest;
      at = separatorBefore(word, at, separator)
    ) {
      if (tagset.has(word.slice(at + 1))) cut = at;
    }
    if (cut > 0) {
      tag = word.slice(cut + 1);
    } else if (last > 0) {
      const [stem, suffix] = [word.slice(0, last), word.slice(last + 1)];
      if ((format.fullyTagged && !isAddress(stem)) || tagset.isMeantAsTag(stem, suffix)) {
        foreignTag = suffix;
        cut = last;
      }
    }
    if (cut > 0) written = word.slice(0, word[cut - 1] === "\\" ? cut - 1 : cut);
    form = written.replaceAll(`\\${separator}`, () => separator);
  }
  const end = start + written.length;
  const prefix = joint(written, separator);
  return { form, tag, foreignTag, line, start, end, slotStart: end, slotEnd: start + word.length, prefix };
}

/** The last separator before index `before` that is not escaped by a single backslash. */
export function separatorBefore(word: string, before: number, separator: string): number {
  for (let at = before - 1; at > 0; at--) {
    if (word[at] === separator && (word[at - 1] !== "\\" || word[at - 2] === "\\")) return at;
  }
  return -1;
}

function factoredToken(
  text: string,
  start: number,
  end: number,
  line: number,
  format: Format,
  tagset: Tagset,
): Token {
  const cells = splitCells(text, start, end, format.separator);
  // A token that starts with the separator has the separator for its form.
  if (cells[1] === start) cells.splice(1, 2);
  const formColumn = cells.length < 2 * format.formColumn ? 1 : format.formColumn;
  return cellToken(text, cells, line, { ...format, formColumn }, tagset);
}
