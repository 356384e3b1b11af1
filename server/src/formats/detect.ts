import { InputError } from "../errors.js";
import { splitCells } from "./cells.js";
import { separatorBefore } from "./inline.js";
import { PENN, UPOS } from "./known-tags.js";
import { kindOfLine } from "./lines.js";
import { forEachLine } from "./scan.js";
import type { Format, FormatOptions, Layout } from "./sentence.js";
import { isAddress, Tagset } from "./tagset.js";

/** Only this many characters at the start of a file decide its format. */
export const SAMPLE_LENGTH = 32_768;

const INLINE_SEPARATORS = ["/", "_", "|"];
const ROWS: Format = {
  layout: "columns",
  separator: "\t",
  formColumn: 1,
  multiline: true,
  fullyTagged: false,
};

/** Completes the options from the file's name and first lines. Throws, naming the setting, where they are ambiguous. */
export function detectFormat(text: string, name: string, options: FormatOptions, tagset: Tagset): Format {
  const sample = text.slice(0, SAMPLE_LENGTH);
  const lines: string[] = [];
  const rows: string[] = [];
  forEachLine(sample, (start, end) => {
    if (end === SAMPLE_LENGTH && lines.length > 0) return;
    if (kindOfLine(sample, start, end, { ...ROWS, layout: "tok" }) === "content")
      lines.push(sample.slice(start, end));
    if (kindOfLine(sample, start, end, ROWS) === "content") rows.push(sample.slice(start, end));
  });
  const layout = options.layout ?? detectLayout(sample, rows, name, options, tagset);
  const format =
    layout === "conllu"
      ? conlluFormat(options, tagset)
      : layout === "columns"
        ? columnsFormat(rows, options, tagset)
        : inlineFormat(lines, options, tagset);
  if (format.column === format.formColumn) {
    throw new InputError(`the form and the tag are both in column ${format.column}; ${choose("column")}`);
  }
  return format;
}

/** The tags of an inline file that no model vouches for: the suffixes that it uses as tags. */
export function inferInlineTags(text: string, { separator, fullyTagged }: Format): string[] {
  const stems = new Map<string, { count: number; first: string; varied: boolean; trusted: boolean }>();
  forEachLine(text, (start, end) => {
    const parts = wordsOf(text.slice(start, end)).map((word) => splitSuffix(word, separator));
    const trusted = fullyTagged || (parts.length > 1 && parts.every(Boolean));
    for (const [stem, suffix] of parts.filter((part) => part !== undefined)) {
      const entry = stems.get(suffix) ?? { count: 0, first: stem, varied: false, trusted };
      entry.count++;
      entry.varied ||= stem !== entry.first || /\p{Ll}/u.test(stem);
      entry.trusted ||= trusted;
      stems.set(suffix, entry);
    }
  });
  // Among capital tags, a rare suffix such as that of `and/or` or `24/7` is part of a word.
  const count = (pattern: RegExp): number =>
    [...stems].reduce((sum, [suffix, entry]) => sum + (pattern.test(suffix) ? entry.count : 0), 0);
  const areCapitals = count(/^\p{Lu}/u) >= 3 * count(/^[\p{Ll}\d]/u);
  return [...stems]
    .filter(([suffix, { count, trusted, varied }]) => {
      if (suffix === "_" || (areCapitals && /^[\p{Ll}\d]+$/u.test(suffix) && !(trusted && count > 2)))
        return false;
      return trusted || UPOS.has(suffix) || (varied && looksLikeTag(suffix));
    })
    .map(([suffix]) => suffix);
}

function choose(setting: "layout" | "column" | "separator" | "formColumn"): string {
  const flag = setting === "formColumn" ? "form-column" : setting;
  return `choose with --${flag}, or "${setting}" in tagsure.json`;
}

function detectLayout(
  sample: string,
  rows: string[],
  name: string,
  options: FormatOptions,
  tagset: Tagset,
): Layout {
  const numbered = rows.filter((row) => /^\s*\d+(?:[-.]\d+)?\t/.test(row));
  const isConllu =
    share(numbered, (row) => row.trimEnd().split("\t").length === 10) * numbered.length > rows.length / 2;
  if (isConllu || /\.conllu$/i.test(name) || options.column === "upos" || options.column === "xpos")
    return "conllu";
  if (options.separator) return /\s/.test(options.separator) ? "columns" : "tok";
  if (
    /\.(?:iob2?|bio|vrt|vert|tsv|conll)$/i.test(name) &&
    (rows.length === 0 || !hasInlineTags(rows, tagset))
  ) {
    return "columns";
  }

  const cells = rows.map(wordsOf);
  const hasTags = columnsOf(cells).some(
    (column, index) => index > 0 && (fit(column, tagset) > 0.5 || (rows.length > 2 && isTagColumn(column))),
  );
  const width = commonest(cells.map((row) => row.length));
  const isRegular = share(cells, (row) => row.length === width) > 0.9;
  const tabbed = share(rows, (row) => /\S *\t/.test(row));
  if (tabbed > 0 && !hasInlineTags(rows, tagset)) {
    if (hasTags || share(rows, (row) => wordsOf(row).length <= row.split("\t").length + 2) > 0.9)
      return "columns";
    if (tabbed > 0.5)
      throw new InputError(`tabs stand between stretches of running text; ${choose("layout")}`);
  }
  if (/^\s*-DOCSTART-/.test(sample) || (hasTags && share(cells, (row) => row.length <= width + 1) > 0.8))
    return "columns";
  if (hasInlineTags(rows, tagset)) return "tok";
  if (options.column || options.formColumn) return "columns";
  if (isRegular && width > 1 && width < 6 && rows.length >= 20) {
    const last = cells.map((row) => row[width - 1]);
    if (new Set(last).size < last.length / 3 && share(last, (cell) => /\p{L}/u.test(cell)) > 0.5) {
      const firsts = new Set(cells.map((row) => row[0])).size;
      if (firsts > 2 * new Set(last).size) {
        throw new InputError(
          `every line has ${width} items, which may be words or columns; ${choose("layout")}`,
        );
      }
    }
  }
  const delimited = /^[^\s,;]*([,;])(\S+)$/;
  if (rows.length > 1 && share(rows, (row) => tagLike(delimited.exec(row.trim())?.[2] ?? "", tagset)) > 0.5) {
    throw new InputError(
      `commas or semicolons stand before the tags; save the file with tabs, or ${choose("separator")}`,
    );
  }
  return "tok";
}

function conlluFormat({ column, formColumn = 2 }: FormatOptions, tagset: Tagset): Format {
  const isPenn = share(tagset.tags, (tag) => PENN.has(tag)) > share(tagset.tags, (tag) => UPOS.has(tag));
  const isUpos = tagset === Tagset.ANY || (!isPenn && share(tagset.tags, (tag) => UPOS.has(tag)) >= 0.5);
  const named = column ?? (isUpos ? "upos" : "xpos");
  const number = named === "upos" ? 4 : named === "xpos" ? 5 : named;
  if (number < 3 || number > 10)
    throw new InputError(`CoNLL-U has no tags in column ${number}; ${choose("column")}`);
  return { ...ROWS, layout: "conllu", column: number, formColumn };
}

function columnsFormat(rows: string[], options: FormatOptions, tagset: Tagset): Format {
  const spaced = share(rows, (row) => /\S +\S/.test(row) && !row.includes("\t"));
  const tabbed = share(rows, (row) => row.includes("\t"));
  const endsInTag = (row: string): boolean =>
    !row.includes("\t") && / /.test(row.trim()) && tagLike(wordsOf(row).at(-1)!, tagset);
  const separator =
    options.separator ?? (share(rows, endsInTag) > tabbed || (tabbed === 0 && spaced > 0.5) ? " " : "\t");
  const cells = rows.map((row) => cellsOf(row, separator));
  const columns = columnsOf(cells);
  const [first = []] = columns;
  const counts = share(
    first,
    (cell, row) => /^\d+$/.test(cell) && (+cell <= 1 || +cell === +first[row - 1] + 1),
  );
  const isNumbered =
    columns.length > 1 && counts > 0.8 && !(columns.length === 2 && fit(columns[1], tagset) > 0.5);
  const formColumn = options.formColumn ?? (isNumbered ? 2 : 1);
  return {
    ...ROWS,
    separator,
    formColumn,
    column: tagColumn(columns, formColumn, options, tagset, "column"),
  };
}

function inlineFormat(lines: string[], options: FormatOptions, tagset: Tagset): Format {
  const words = lines.flatMap(wordsOf);
  const separator = options.separator ?? inlineSeparator(words, tagset) ?? "/";
  if (/\s/.test(separator))
    throw new InputError(`an inline separator cannot be a space; ${choose("separator")}`);
  const suffixed = share(words, (word) => splitSuffix(word, separator) !== undefined);
  const factors = words.map((word) => cellsOf(word, separator));
  const formColumn = options.formColumn ?? 1;
  const isFactored =
    options.column !== undefined ||
    formColumn > 1 ||
    (separator === "|" && share(factors, (row) => row.length > 2) > 0.8);
  // Subtitles and word lists have many one-word lines too, but a text in sentences does not have only those.
  const isSingle = share(lines, (line) => wordsOf(line).length === 1) > (lines.length < 50 ? 0.99 : 0.75);
  return {
    layout: "tok",
    separator,
    column: isFactored ? tagColumn(columnsOf(factors), formColumn, options, tagset, "factor") : undefined,
    formColumn,
    multiline: lines.length >= 3 && isSingle,
    fullyTagged:
      suffixed > 0.9 &&
      words.length > 2 &&
      (tagset === Tagset.ANY || inlineFit(words, separator, tagset) < 0.5),
  };
}

function inlineSeparator(words: string[], tagset: Tagset): string | undefined {
  const evidence = INLINE_SEPARATORS.map((separator) => {
    const suffixed = share(words, (word) => splitSuffix(word, separator) !== undefined);
    return inlineFit(words, separator, tagset) + (suffixed > 0.9 && words.length > 2 ? 1 : 0);
  });
  const [best, second] = evidence.toSorted((a, b) => b - a);
  if (best === 0) return undefined;
  if (second > best / 2 && second * words.length > 1.5) {
    throw new InputError(`tags follow more than one separator; ${choose("separator")}`);
  }
  const separator = INLINE_SEPARATORS[evidence.indexOf(best)];
  // One name such as MAX_NUM in a long text does not make `_` its separator.
  const isName = (word: string): boolean =>
    word === word.toUpperCase() || !tagLike(splitSuffix(word, separator)?.[1] ?? "", tagset);
  return separator === "/" || best > 0.3 || !words.every(isName) ? separator : undefined;
}

function hasInlineTags(rows: string[], tagset: Tagset): boolean {
  return INLINE_SEPARATORS.some((separator) => {
    const isTagged = (word: string): boolean => splitSuffix(word, separator) !== undefined;
    const firsts = rows.map((row) => wordsOf(row)[0]);
    return inlineFit(firsts, separator, tagset) > 0.3 || share(rows.flatMap(wordsOf), isTagged) > 0.9;
  });
}

function inlineFit(words: string[], separator: string, tagset: Tagset): number {
  return share(words, (word) => {
    const [stem, suffix] = splitSuffix(word, separator) ?? [];
    if (stem === undefined || suffix === undefined) return false;
    return tagset === Tagset.ANY
      ? looksLikeTag(suffix)
      : tagset.has(suffix) || tagset.isMeantAsTag(stem, suffix);
  });
}

function tagColumn(
  columns: string[][],
  formColumn: number,
  options: FormatOptions,
  tagset: Tagset,
  unit: string,
): number {
  if (typeof options.column === "number") return options.column;
  if (options.column)
    throw new InputError(`only CoNLL-U has a column named ${options.column}; give its number`);
  const others = columns.map((_, index) => index + 1).filter((column) => column > formColumn);
  if (others.length <= 1) return formColumn + 1;
  const written = (column: number): string[] =>
    columns[column - 1].filter((cell) => cell !== "" && cell !== "_");
  const fits = (column: number): number => fit(written(column), tagset);
  const best = Math.max(...others.map(fits));
  const candidates =
    best > 0.5
      ? others.filter((column) => fits(column) > best - 0.02)
      : others.filter((column) =>
          tagset === Tagset.ANY ? isTagColumn(written(column)) : written(column).length === 0,
        );
  if (candidates.length === 1) return candidates[0];
  const cause =
    candidates.length > 1
      ? `the tags may be in ${unit} ${candidates.join(" or ")}`
      : `no ${unit} holds tags of the model`;
  throw new InputError(`${cause}; ${choose("column")}`);
}

function looksLikeTag(text: string): boolean {
  return /^(?:\p{Lu}[\p{Lu}\d$+:._-]{0,15}|[BIESLU]-\S+)$/u.test(text) || PENN.has(text);
}

function tagLike(text: string, tagset: Tagset): boolean {
  return looksLikeTag(text) || (tagset !== Tagset.ANY && tagset.has(text));
}

/** Punctuation is left out of both measures below: it is its own tag in many tagsets, and ends most sentences. */
function isTagColumn(cells: string[]): boolean {
  const known = (cell: string): boolean =>
    UPOS.has(cell) || PENN.has(cell) || /^(?:O|[BIESLU]-\S+)$/.test(cell);
  const lettered = cells.filter((cell) => /\p{L}/u.test(cell));
  const repeats = new Set(lettered).size <= lettered.length * 0.6;
  return lettered.length > cells.length / 3 && share(lettered, repeats ? looksLikeTag : known) > 0.7;
}

function fit(cells: string[], tagset: Tagset): number {
  if (tagset === Tagset.ANY) return 0;
  const lettered = cells.filter((cell) => /[\p{L}\d]/u.test(cell));
  return lettered.length > cells.length / 3 ? share(lettered, (cell) => tagset.has(cell)) : 0;
}

function splitSuffix(word: string, separator: string): [string, string] | undefined {
  const at = separatorBefore(word, word.length - 1, separator);
  if (at < 0) return undefined;
  const [stem, suffix] = [word.slice(0, at), word.slice(at + 1)];
  return isAddress(stem) && !looksLikeTag(suffix) ? undefined : [stem, suffix];
}

function wordsOf(line: string): string[] {
  return line.match(/\S+/g) ?? [];
}

function cellsOf(row: string, separator: string): string[] {
  const bounds = splitCells(row, 0, row.length, separator);
  return Array.from({ length: bounds.length / 2 }, (_, cell) =>
    row.slice(bounds[2 * cell], bounds[2 * cell + 1]),
  );
}

/** The cells of each column, from the rows that reach it. */
function columnsOf(rows: string[][]): string[][] {
  const columns: string[][] = [];
  for (const row of rows) row.forEach((cell, column) => (columns[column] ??= []).push(cell));
  return columns;
}

function share<T>(items: readonly T[], test: (item: T, index: number) => boolean): number {
  return items.length === 0 ? 0 : items.filter(test).length / items.length;
}

function commonest(values: number[]): number {
  const counts: number[] = [0];
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts.reduce((best, count, value) => (count > counts[best] ? value : best), 0);
}
