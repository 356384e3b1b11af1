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
