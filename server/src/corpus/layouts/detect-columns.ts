import { InputError } from "../../errors.js";
import { cellsOf } from "./cells.js";
import { PENN, UPOS } from "../known-tags.js";
import { ambiguity, columnsOf, count, share, usualWidth, wordsOf } from "./sample.js";
import type { Format, FormatOptions } from "../sentence.js";
import { isWellKnownTag, looksLikeTag } from "./suffixes.js";
import { quote, Tagset } from "../tagset.js";

export const ROWS: Format = {
  layout: "columns",
  separator: "\t",
  formColumn: 1,
  multiline: true,
  fullyTagged: false,
};

const FORM_NAME = /^(?:(?:word|token|form)s?|word[ _-]?form|surface|orth|text)$/i;
const TAG_NAME =
  /^(?:(?:[ux]?pos|ner?|bio|iob|gold)(?:[ _-]?(?:tag|label)s?)?|(?:tag|label)s?|entity|part[ _-]of[ _-]speech)$/i;
const OTHER_NAME = /^(?:id|lemma)$/i;

export function conlluFormat(rows: string[], options: FormatOptions, tagset: Tagset): Format {
  const { column = conlluColumn(rows, tagset), formColumn = 2 } = options;
  const number = column === "upos" ? 4 : column === "xpos" ? 5 : column;
  if (number < 3 || number > 10) throw ambiguity(`CoNLL-U has no tags in column ${number}`, "column");
  return { ...ROWS, layout: "conllu", column: number, formColumn };
}

/** The column of CoNLL-U that a tagset belongs in, unless the rows show its tags in the other one. */
export function conlluColumn(rows: readonly string[], tagset: Tagset): "upos" | "xpos" {
  const cells = rows.map((row) => row.split("\t", 5));
  const [upos, xpos] = [3, 4].map((column) => written(cells.map((row) => row[column]?.trim() ?? "")));
  if (tagset === Tagset.ANY) return upos.length === 0 && xpos.length > 0 ? "xpos" : "upos";
  const [universal, penn] = [UPOS, PENN].map((known) => share(tagset.tags, (tag) => known.has(tag)));
  if (universal >= 0.5 && universal >= penn) {
    return upos.length > 0 && fit(xpos, tagset) > Math.max(0.9, fit(upos, tagset) + 0.02) ? "xpos" : "upos";
  }
  return fit(upos, tagset) > Math.max(0.9, fit(xpos, tagset) + 0.02) ? "upos" : "xpos";
}

export function columnsFormat(rows: string[], options: FormatOptions, tagset: Tagset): Format {
  const separator = options.separator ?? spreadsheetSeparator(rows, tagset) ?? tabOrSpace(rows, tagset);
  const quoted = /[,;]/.test(separator) || (separator === "\t" && hasQuotedCells(rows));
  const table = rows.map((row) => cellsOf(row, separator, quoted));
  const headerRow = table
    .slice(0, 10)
    .findIndex((cells, row) => isHeader(cells) && (row === 0 || !isWellKnownTag(cells[1])));
  if (headerRow > 0) {
    throw new InputError(
      `a title or other rows stand above the column names (${table[headerRow].join(", ")}); remove them`,
    );
  }
  const names = headerRow === 0 ? table.shift()! : [];
  const columns = columnsOf(table.filter((cells) => cells.some(Boolean)));
  while (columns.length < names.length) columns.push([]);
  const formColumn =
    options.formColumn ??
    (names.findIndex((name) => FORM_NAME.test(name)) + 1 || findForms(columns, options, tagset));
  const named = [...names.keys()].filter((index) => TAG_NAME.test(names[index])).map((index) => index + 1);
  const isTagFirst = formColumn === 2 && columns.length > 0 && holdsTags(columns[0], tagset);
  const candidates =
    named.length > 0
      ? named
      : isTagFirst
        ? [1]
        : columnsAfter(formColumn, Math.max(columns.length, formColumn + 1));
  const column = tagColumn(columns, candidates, options, tagset, "column");
  if (!options.layout && headerRow < 0 && startsWithTitle(table, column)) {
    throw ambiguity(`${quote(table[0][0])} may be a title, which must go, or a form`, "layout");
  }
  return {
    ...ROWS,
    separator,
    formColumn,
    column,
    ...(quoted && { quoted }),
    ...(headerRow === 0 && { header: rows[0].trim() }),
  };
}

/** The comma or semicolon between the columns of a spreadsheet's export. */
export function spreadsheetSeparator(rows: string[], tagset: Tagset): string | undefined {
  return [",", ";"].find((separator) => {
    if (share(rows, (row) => row.includes(separator) && !row.includes("\t")) <= 0.6) return false;
    // Running text has commas too, but not so few words.
    if (share(rows, (row) => row.split(" ", 5).length > 4) > 0.3) return false;
    const table = rows.map((row) => cellsOf(row, separator, true));
    if (table.slice(0, 10).some(isHeader)) return true;
    const width = usualWidth(table);
    const isTable = rows.length > 1 && width > 1 && share(table, (cells) => cells.length === width) > 0.8;
    const isClean = share(rows, (row) => /[/_|]\p{Lu}|\s\S+\s/u.test(row.trim())) < 0.3;
    return (
      isTable &&
      isClean &&
      columnsOf(table).some((cells) => cells.length > rows.length / 2 && holdsTags(cells, tagset))
    );
  });
}

/** Whether a row names the columns, as `token, tag` does. */
export function isHeader(cells: readonly string[]): boolean {
  const names = cells.filter((cell) => TAG_NAME.test(cell) || OTHER_NAME.test(cell));
  return names.length > 0 && cells.some((cell) => FORM_NAME.test(cell));
}

/** Whether a column's cells are tags: the model's, well-known ones, or a few names in capitals over and over. */
export function holdsTags(column: readonly string[], tagset: Tagset, trustCapitals = true): boolean {
  const cells = written(column);
  if (fit(cells, tagset) > 0.5) return true;
  // Punctuation is left out here and in `fit`: it is its own tag in many tagsets, and ends most sentences.
  const lettered = cells.filter((cell) => /\p{L}/u.test(cell));
  if (lettered.length <= cells.length / 3) return false;
  const isVaried = lettered.length > 2 && lettered.some((cell) => cell.length > 1 && cell !== lettered[0]);
  const isShaped = trustCapitals && (isVaried || (lettered.length > 4 && new Set(lettered).size > 1));
  return share(lettered, (cell) => isWellKnownTag(cell) || (isShaped && looksLikeTag(cell))) > 0.7;
}

/** The column or factor that holds the tags, out of the candidates, all counted from 1. */
export function tagColumn(
  columns: string[][],
  candidates: number[],
  options: FormatOptions,
  tagset: Tagset,
  unit: "column" | "factor",
): number {
  if (typeof options.column === "number") return options.column;
  if (options.column)
    throw new InputError(`only CoNLL-U has a column named ${options.column}; give its number`);
  const cellsIn = (column: number): string[] => written(columns[column - 1] ?? []);
  // Empty columns at the end are what a separator after each row leaves.
  const used = candidates.slice(
    0,
    candidates.findLastIndex((column) => columns[column - 1]?.some(Boolean)) + 1,
  );
  if (used.length === 0 || candidates.length === 1) return candidates[0];
  if (used.length === 1 && (tagset === Tagset.ANY || holdsTags(cellsIn(used[0]), tagset))) return used[0];
  const fits = new Map(candidates.map((column) => [column, fit(cellsIn(column), tagset)]));
  const best = Math.max(...fits.values());
  const likely = candidates.filter((column) => {
    if (tagset === Tagset.ANY) return holdsTags(cellsIn(column), tagset);
    return best > 0.5 ? fits.get(column)! > best - 0.02 : cellsIn(column).length === 0;
  });
  if (likely.length === 1) return likely[0];
  if (likely.length > 1)
    throw ambiguity(`the tags may be in ${unit} ${likely.slice(0, 8).join(" or ")}`, "column");
  const cause =
    tagset === Tagset.ANY
      ? `no ${unit} looks like tags`
      : `the file's tags do not fit the model in any ${unit}`;
  throw ambiguity(cause, "column");
}

export function columnsAfter(column: number, width: number): number[] {
  return Array.from(
    { length: Math.max(1, Math.min(1000, width) - column) },
    (_, index) => column + index + 1,
  );
}

/** The one row with several words and no tag, above rows that all have one. */
function startsWithTitle([first, ...others]: string[][], column: number): boolean {
  if (others.length < 5 || !first[0].includes(" ") || first.slice(1).some(Boolean)) return false;
  return others.every((cells) => !cells.some(Boolean) || (cells[column - 1] && !cells[0].includes(" ")));
}

function tabOrSpace(rows: string[], tagset: Tagset): string {
  const spaced = rows
    .filter((row) => !row.trim().includes("\t"))
    .map(wordsOf)
    .filter((row) => row.length > 1);
  const tabbed = count(rows, (row) => row.includes("\t"));
  if (spaced.length <= tabbed) return "\t";
  // A few rows with spaces among single words are forms with spaces, unless they end in tags.
  const endInTags = holdsTags(
    spaced.map((row) => row[row.length - 1]),
    tagset,
  );
  return endInTags || spaced.length > rows.length / 2 ? " " : "\t";
}

/** A quote mark is a word in many corpora, so quoting needs a spreadsheet's own marks, or quotes on most rows. */
function hasQuotedCells(rows: string[]): boolean {
  return (
    rows.some((row) => /(?:^|\t)"(?:""|[,;])"\s*(?:\t|$)/.test(row.trim())) ||
    share(rows, (row) => /^"[^\t]+"(?:\t|$)|\t"[^\t]+"$/.test(row.trim())) > 0.5
  );
}

/** The forms are in the first column that holds neither the numbers of sentences and words nor the tags. */
function findForms(columns: string[][], options: FormatOptions, tagset: Tagset): number {
  const isNumbering = (cells: string[]): boolean =>
    share(
      cells,
      (cell, row) =>
        /^\d+$/.test(cell) && (row === 0 || +cell <= 1 || [0, 1].includes(+cell - +cells[row - 1])),
    ) > 0.8;
  let index = 0;
  while (index + 1 < columns.length && isNumbering(columns[index])) {
    // The words themselves may be numbers, and then the tags come next.
    const isLast = columns.slice(index + 2).every((cells) => !cells.some(Boolean));
    const next = columns[index + 1];
    if (
      options.column === index + 2 ||
      written(next).length === 0 ||
      (isLast && holdsTags(next, tagset, false))
    )
      break;
    index++;
  }
  const isTagFirst = (): boolean =>
    options.column === undefined &&
    holdsTags(columns[0], tagset, false) &&
    written(columns[1]).length > 0 &&
    !columns.slice(1).some((cells) => holdsTags(cells, tagset));
  return index === 0 && columns.length > 1 && (options.column === 1 || isTagFirst()) ? 2 : index + 1;
}

function fit(cells: readonly string[], tagset: Tagset): number {
  if (tagset === Tagset.ANY) return 0;
  const lettered = cells.filter((cell) => /[\p{L}\d]/u.test(cell));
  return lettered.length > cells.length / 3 ? share(lettered, (cell) => tagset.has(cell)) : 0;
}

function written(cells: readonly string[]): string[] {
  return cells.filter((cell) => cell !== "" && cell !== "_");
}
