import { InputError } from "../errors.js";
import { cellsOf } from "./layouts/cells.js";
import {
  columnsFormat,
  conlluFormat,
  holdsTags,
  isHeader,
  ROWS,
  spreadsheetSeparator,
} from "./layouts/detect-columns.js";
import { hasInlineTags, inlineFormat, isTokenPerLine } from "./layouts/detect-inline.js";
import { kindOfLine } from "./layouts/lines.js";
import { ambiguity, columnsOf, count, share, usualWidth, wordsOf } from "./layouts/sample.js";
import { forEachLine } from "./scan.js";
import type { Format, FormatOptions, Layout } from "./sentence.js";
import { isWellKnownTag } from "./layouts/suffixes.js";
import type { Tagset } from "./tagset.js";

/** Only this many characters at the start of a file decide its format. */
export const SAMPLE_LENGTH = 32_768;

/** More rows than this say nothing new about the columns. */
const SAMPLE_ROWS = 1000;
const WORDS: Format = { ...ROWS, layout: "tok" };

/** Completes the options from the file's name and first lines. Throws, naming the setting, where they are ambiguous. */
export function detectFormat(text: string, name: string, options: FormatOptions, tagset: Tagset): Format {
  const sample = text.slice(0, SAMPLE_LENGTH);
  // The lines that hold tokens if the file is running text, and those that do if it is a table.
  const lines: string[] = [];
  const rows: string[] = [];
  forEachLine(sample, (start, end) => {
    if (
      rows.length === SAMPLE_ROWS ||
      (end === SAMPLE_LENGTH && lines.length > 0 && start > SAMPLE_LENGTH / 2)
    )
      return;
    if (kindOfLine(sample, start, end, WORDS) === "content") lines.push(sample.slice(start, end));
    if (kindOfLine(sample, start, end, ROWS) === "content") rows.push(sample.slice(start, end));
  });
  if (!options.layout && /^\s*```\w*\s*$/.test(lines[0] ?? "")) {
    throw new InputError("the file begins with a Markdown code fence; remove it");
  }
  const layout = options.layout ?? detectLayout(sample, rows, name, options, tagset);
  const format =
    layout === "conllu"
      ? conlluFormat(rows, options, tagset)
      : layout === "columns"
        ? columnsFormat(rows, options, tagset)
        : inlineFormat(lines, options, tagset);
  if (format.column === format.formColumn) {
    throw ambiguity(`the form and the tag are both in column ${format.column}`, "column");
  }
  return format;
}

function detectLayout(
  sample: string,
  rows: string[],
  name: string,
  options: FormatOptions,
  tagset: Tagset,
): Layout {
  const { column, formColumn, separator } = options;
  if (/\.conllu$/i.test(name) || column === "upos" || column === "xpos") return "conllu";
  if (share(rows, (row) => isConlluRow(row.trim().split("\t"))) > 0.5) return "conllu";
  if (rows.length === 0 && /^\s*# (?:sent_id|text) = /.test(sample) && sample.trimEnd().includes("\n"))
    return "conllu";
  if (separator) return /[\s,;]/.test(separator) ? "columns" : "tok";
  if (/^\s*-DOCSTART-/.test(sample) || spreadsheetSeparator(rows, tagset)) return "columns";

  const words = rows.map(wordsOf);
  if (share(words, isConlluRow) > 0.9 && words.some((row) => row.includes("_"))) {
    throw new InputError("this looks like CoNLL-U with spaces between its columns, where it needs tabs");
  }
  if (hasTabbedColumns(rows, words, tagset) || hasSpacedColumns(words, tagset)) return "columns";
  if (hasInlineTags(words, tagset)) return "tok";
  if (column || formColumn || /\.(?:iob[12]?|bio|bioes|vrt|vert|[tc]sv|conll)$/i.test(name)) {
    // A table's name on running text says less than the text does.
    if (column || formColumn || share(words, (row) => row.length > 6) < 0.5) return "columns";
  }
  // Only a table can hold forms with spaces.
  if (isTokenPerLine(words) && share(words, (row) => row.length > 1) > 0.01) return "columns";
  return layoutOfRegularLines(rows, words);
}

function isConlluRow(cells: string[]): boolean {
  return cells.length === 10 && /^\d+(?:[-.]\d+)?$/.test(cells[0].trim());
}

/** Tabs may also stand between the tokens of a sentence, or indent it. */
function hasTabbedColumns(rows: string[], words: string[][], tagset: Tagset): boolean {
  const isTabbed = (row: string): boolean => row.trimStart().includes("\t");
  const tabbed = rows.filter(isTabbed).map((row) => cellsOf(row, "\t", true));
  if (
    tabbed.length === 0 ||
    hasInlineTags(
      words.map((row) => row.slice(0, 1)),
      tagset,
      0.5,
    )
  )
    return false;
  if (share(words, (row, index) => !isTabbed(rows[index]) && row.length > 4) > 0.3) return false;
  if (share(tabbed, (cells) => cells.some((cell) => wordsOf(cell).length > 4)) > 0.3) return false;
  if (
    isHeader(tabbed[0]) ||
    columnsOf(tabbed).some((cells) => cells.length > tabbed.length / 2 && holdsTags(cells, tagset))
  )
    return true;
  const width = usualWidth(tabbed);
  const isTidy = (cells: string[]): boolean =>
    cells.length === width && !/\s/.test(cells[width - 1]) && wordsOf(cells[0]).length < 3;
  const others = words.filter((_, index) => !isTabbed(rows[index]));
  const isLoneRow = rows.length === 1 && !tabbed[0].includes("_");
  return (
    !isLoneRow && share(tabbed, isTidy) > 0.8 && count(others, (row) => row.length > 1) < rows.length / 3
  );
}

function hasSpacedColumns(words: string[][], tagset: Tagset): boolean {
  const width = usualWidth(words);
  if (width > 30 || share(words, (row) => row.length <= width + 1) <= 0.8) return false;
  if (words.length > 1 && words[0].length === width && isHeader(words[0]) && width < 4) return true;
  const [first = [], ...others] = columnsOf(words.map((row) => row.slice(0, width + 1)));
  const isFull = (cells: string[]): boolean => width === 1 || cells.length > words.length / 3;
  // One line that ends in X is a sentence, and so are lines of symbols such as `A C G T`.
  const isEnough = (cells: string[]): boolean => cells.length > 1 || (width <= 2 && cells[0].length > 2);
  const isBlank = (cells: string[]): boolean =>
    count(cells, (cell) => cell === "_") >= Math.max(2, cells.length / 4);
  const areSymbols = words.every((row) => row.every((word) => /^[A-Z]\d*$/.test(word) && word !== "O"));
  if (areSymbols || share(first, (cell) => /\p{L}/u.test(cell) && tagset.tags.includes(cell)) > 0.5)
    return false;
  const hasCapitalForms = share(first, (cell) => /^[\p{Lu}\d]+$/u.test(cell) && /\D/.test(cell)) > 0.7;
  return others.some(
    (cells) =>
      isFull(cells) && isEnough(cells) && (isBlank(cells) || holdsTags(cells, tagset, !hasCapitalForms)),
  );
}

/** Lines that all have the same few items may be columns with tags that nothing here knows. */
function layoutOfRegularLines(rows: string[], words: string[][]): Layout {
  const tabbed = rows.map((row) => row.trim().split("\t"));
  const tabs = usualWidth(tabbed);
  if (rows.length > 2 && tabs > 1 && share(tabbed, (cells) => cells.length === tabs) > 0.9) {
    throw ambiguity("tabs stand between stretches of running text", "layout");
  }
  const width = usualWidth(words);
  if (width < 2 || width > 5 || words.length < 4 || share(words, (row) => row.length === width) <= 0.9)
    return "tok";
  const firsts = words.map((row) => row[0]);
  const lasts = words.map((row) => row[row.length - 1]);
  if (share(lasts, (cell) => /[\p{L}\d]/u.test(cell)) <= 0.5) return "tok";
  // Sentences do not open with a full stop, and their last words vary as their first ones do.
  const hasStops = firsts.some((cell) => /^[.,]$/.test(cell));
  const repeats = new Set(lasts).size < lasts.length / 3 && new Set(firsts).size > 2 * new Set(lasts).size;
  if (hasStops && words.length >= 20) return "columns";
  const hasKnownTag = lasts.some((cell) => /\p{L}{2}/u.test(cell) && isWellKnownTag(cell));
  if (hasStops || hasKnownTag || (words.length >= 20 && repeats)) {
    throw ambiguity(`every line has ${width} items, which may be words or columns`, "layout");
  }
  return "tok";
}
