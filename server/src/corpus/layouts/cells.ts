import { skipSpace, skipWord, trimEnd } from "../scan.js";
import { cellOf, type CellSyntax, type Format, type Token } from "../sentence.js";
import { quote, type Tagset } from "../tagset.js";
import { isWellKnownTag } from "./suffixes.js";

const QUOTE = 34;

export const PLAIN: CellSyntax = { spell: (tag) => tag, blank: "_" };
const IN_QUOTES: CellSyntax = { spell: (tag) => tag.replaceAll('"', '""'), blank: "_" };
const QUOTABLE: CellSyntax = {
  spell: (tag) => (/[",;]/.test(tag) ? `"${IN_QUOTES.spell(tag)}"` : tag),
  blank: "_",
};

/**
 * The start and end of each cell, without the space around it and with its quotes. A space as separator
 * stands for any run of spaces.
 */
export function splitCells(
  text: string,
  start: number,
  end: number,
  separator: string,
  quoted = false,
): number[] {
  const cells: number[] = [];
  if (separator === " ") {
    for (let at = skipSpace(text, start, end); at < end; at = skipSpace(text, at, end)) {
      cells.push(at, (at = skipWord(text, at, end)));
    }
    return cells;
  }
  const code = separator.charCodeAt(0);
  for (let at = start; at <= end; at++) {
    const first = at;
    // No cell holds a tab, so between tabs a stray quote cannot swallow the next cell.
    if (quoted && separator !== "\t") at = skipQuoted(text, skipSpace(text, at, end), end);
    while (at < end && text.charCodeAt(at) !== code) at++;
    const cellEnd = trimEnd(text, first, at);
    cells.push(skipSpace(text, first, cellEnd), cellEnd);
  }
  return cells;
}

/** The texts of a row's cells. */
export function cellsOf(row: string, separator: string, quoted = false): string[] {
  const bounds = splitCells(row, 0, row.length, separator, quoted);
  const cells: string[] = [];
  for (let at = 0; at < bounds.length; at += 2) {
    const cell = row.slice(bounds[at], bounds[at + 1]);
    cells.push(quoted && isInQuotes(cell) ? unquote(cell) : cell);
  }
  return cells;
}

/** The token of a row. Where the row stops short of the tag's column, writing a tag adds the cells up to it. */
export function cellToken(
  text: string,
  cells: number[],
  line: number,
  format: Format,
  tagset: Tagset,
): Token {
  const { separator, formColumn, column = 2, quoted } = format;
  const start = cells[2 * formColumn - 2];
  const end = cells[2 * formColumn - 1];
  const missing = column - cells.length / 2;
  const slotStart = missing > 0 ? cells[cells.length - 1] : cells[2 * column - 2];
  const slotEnd = missing > 0 ? slotStart : cells[2 * column - 1];
  const form = text.slice(start, end);
  const cell = text.slice(slotStart, slotEnd);
  const inset = quoted && isInQuotes(cell) ? 1 : 0;
  const written = inset ? unquote(cell) : cell;
  const isBlank = written === "" || written === "_";
  const tag = isBlank ? undefined : tagset.find(written);
  const prefix = missing > 0 ? `${separator}_`.repeat(missing - 1) + separator : "";
  const foreignTag = isBlank || tag !== undefined ? undefined : written;
  const syntax = inset ? IN_QUOTES : quoted ? QUOTABLE : PLAIN;
  return {
    form: quoted && isInQuotes(form) ? unquote(form) : form,
    line,
    start,
    end,
    cells: [{ tag, foreignTag, start: slotStart + inset, end: slotEnd - inset, prefix, syntax }],
  };
}

/** Reads one line of `columns` or `conllu`. Returns its token, the cause of its fault, or nothing if it is no word. */
export function readRow(
  text: string,
  start: number,
  end: number,
  line: number,
  format: Format,
  tagset: Tagset,
): Token | string | undefined {
  const { layout, separator, formColumn, quoted } = format;
  const cells = splitCells(text, start, end, separator, quoted);
  const count = cells.length / 2;
  if (layout === "conllu" && (count < 10 || (count > 10 && skipSpace(text, cells[19], end) < end))) {
    return `expected 10 columns between tabs, but found ${count}`;
  }
  if (layout === "conllu" && !isNumber(text, cells[0], cells[1])) {
    const id = text.slice(cells[0], cells[1]);
    return /^\d+[-.]\d+$/.test(id)
      ? undefined
      : `${quote(id)} is not a word number, a range or an empty node`;
  }
  if (count < formColumn) return `expected the form in column ${formColumn}, but the row ends before it`;
  const token = cellToken(text, cells, line, format, tagset);
  if (token.form === "") return `the form in column ${formColumn} is empty`;
  if (quoted && separator !== "\t") {
    const isUnclosed = (at: number, index: number): boolean =>
      index % 2 === 0 && text.charCodeAt(at) === QUOTE && skipQuoted(text, at, end) === at;
    if (cells.some(isUnclosed))
      return 'a quote opens a cell and does not close on its line; write a quote mark as """"';
  }
  if (cellOf(token).prefix !== "" && separator !== " ") {
    const last = /\s(\S+)$/.exec(token.form.slice(-100))?.[1] ?? "";
    if (last.length > 1 ? isWellKnownTag(last) || tagset.tags.includes(last) : last === "O") {
      return `a space stands before the tag ${last}, where other rows have ${JSON.stringify(separator)}`;
    }
  }
  return token;
}

function isNumber(text: string, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (text.charCodeAt(at) < 48 || text.charCodeAt(at) > 57) return false;
  return end > start;
}

/** The offset after the closing quote of the cell that opens at `start`, or `start` if it is not in quotes. */
function skipQuoted(text: string, start: number, end: number): number {
  if (text.charCodeAt(start) !== QUOTE) return start;
  for (let at = start + 1; at < end; at++) {
    if (text.charCodeAt(at) === QUOTE && text.charCodeAt(++at) !== QUOTE) return at;
  }
  return start;
}

function isInQuotes(cell: string): boolean {
  return cell.length > 1 && skipQuoted(cell, 0, cell.length) === cell.length;
}

function unquote(cell: string): string {
  return cell.slice(1, -1).replaceAll('""', '"').trim();
}
