export const LAYOUTS = ["tok", "columns", "conllu"] as const;
export type Layout = (typeof LAYOUTS)[number];

/** What a user can say about a file. Whatever is left out is recognised from the text. */
export interface FormatOptions {
  layout?: Layout;
  /** Where the tag is, counting from 1: a column, or a factor of an inline token. */
  column?: "upos" | "xpos" | number;
  formColumn?: number;
  /** What stands between form and tag inline, or between columns. */
  separator?: string;
}

/** All that is needed to read any stretch of a file without seeing the rest. */
export interface Format {
  layout: Layout;
  separator: string;
  /** From 1. In `tok`, a column makes each token a row of factors; without one the tag follows the last separator. */
  column?: number;
  formColumn: number;
  /** Whether a sentence runs to the next blank line, and not to the end of its line. */
  multiline: boolean;
  /** Whether sentences are tagged throughout, so that any suffix is a tag even if the model lacks it. */
  fullyTagged: boolean;
  /** Whether a suffix in capitals is a tag even if the model lacks it. */
  capitalTags?: boolean;
  /** Whether cells may stand in double quotes, as spreadsheets write them. */
  quoted?: boolean;
  /** The row of column names, without the space around it. */
  header?: string;
}

/** Offsets count UTF-16 units from the start of the text that was read. */
export interface Token {
  form: string;
  /** From 0. */
  line: number;
  /** The range of the form. */
  start: number;
  end: number;
  /** One for each of the format's layers. */
  cells: Cell[];
}

/** Where a token has, or can get, its tag in one layer. */
export interface Cell {
  /** The written tag, if the layer's tagset has it. */
  tag: string | undefined;
  /** A written tag that the tagset lacks. */
  foreignTag: string | undefined;
  /** The range that `tagEdit` replaces by `prefix` and the tag. */
  start: number;
  end: number;
  prefix: string;
  syntax: CellSyntax;
}

export interface CellSyntax {
  /** A tag as it must stand in the cell, with any quotes or escapes. */
  spell(tag: string): string;
  /** What a cleared cell holds. */
  blank: string;
}

/** The cell of the layer that the model tags. */
export function cellOf(token: Token): Cell {
  return token.cells[0];
}

/** The end of a token's form, or of its tag if that comes later. */
export function endOf(token: Token): number {
  return Math.max(token.end, cellOf(token).end);
}

/** A sentence as a model sees it. Tokens without a tag give context only. */
export interface Example {
  forms: readonly string[];
  tags: readonly (string | undefined)[];
}

export function exampleOf(tokens: readonly Token[]): Example {
  return { forms: tokens.map(({ form }) => form), tags: tokens.map((token) => cellOf(token).tag) };
}

export interface Fault {
  line: number;
  start: number;
  end: number;
  message: string;
}

export interface Reading {
  sentences: Token[][];
  /** Lines that could not be read. They give no tokens. */
  faults: Fault[];
}

export interface Edit {
  start: number;
  end: number;
  text: string;
}

export function describeFormat({ layout, separator, column, formColumn, multiline }: Format): string {
  if (layout === "conllu")
    return `CoNLL-U ${column === 4 ? "UPOS" : column === 5 ? "XPOS" : `column ${column}`}`;
  if (layout === "columns") return `columns: form ${formColumn}, tag ${column}`;
  const token = column ? `factor ${column}` : `word${separator}TAG`;
  return multiline ? `${token}, a token a line` : token;
}
