import { skipSpace, skipWord, trimEnd } from "./scan.js";
import type { Format, Token } from "./sentence.js";
import { Tagset } from "./tagset.js";

/** The start and end of each cell, without the space around it. A space as separator stands for any run of spaces. */
export function splitCells(text: string, start: number, end: number, separator: string): number[] {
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
    while (at < end && text.charCodeAt(at) !== code) at++;
    const cellStart = skipSpace(text, first, at);
    cells.push(cellStart, trimEnd(text, cellStart, at));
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
  const { separator, formColumn, column = 2 } = format;
  const [start, end] = [cells[2 * formColumn - 2], cells[2 * formColumn - 1]];
  const missing = column - cells.length / 2;
  const slotStart = missing > 0 ? cells[cells.length - 1] : cells[2 * column - 2];
  const slotEnd = missing > 0 ? slotStart : cells[2 * column - 1];
  const cell = text.slice(slotStart, slotEnd);
  const written = cell === "" || cell === "_" ? undefined : cell;
  const fits = written === undefined || tagset.has(written);
  return {
    form: text.slice(start, end),
    tag: fits ? written : undefined,
    foreignTag: fits ? undefined : written,
    line,
    start,
    end,
    slotStart,
    slotEnd,
    prefix: missing > 0 ? `${separator}_`.repeat(missing - 1) + separator : "",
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
  const cells = splitCells(text, start, end, format.separator);
  const count = cells.length / 2;
  if (format.layout === "conllu") {
    if (count < 10 || (count > 10 && skipSpace(text, cells[19], end) < end)) {
      return `expected 10 columns between tabs, but found ${count}`;
    }
    const id = text.slice(cells[0], cells[1]);
    if (!/^\d+$/.test(id)) {
      return /^\d+[-.]\d+$/.test(id)
        ? undefined
        : `${JSON.stringify(id)} is not a word number, a range or an empty node`;
    }
  }
  if (count < format.formColumn)
    return `expected the form in column ${format.formColumn}, but the row ends before it`;
  const token = cellToken(text, cells, line, format, tagset);
  if (token.form === "") return `the form in column ${format.formColumn} is empty`;
  if (token.prefix !== "" && format.separator !== " ") {
    const last = /\s(\S+)$/.exec(token.form.slice(-100))?.[1] ?? "";
    if (tagset === Tagset.ANY ? /^[A-Z][A-Z-]*$/.test(last) : tagset.has(last)) {
      return `a space stands before the tag ${last}, where other rows have ${JSON.stringify(format.separator)}`;
    }
  }
  return token;
}
