// Small measures that the parts of recognition share.
import { InputError } from "../../errors.js";

/** The error for a file that can be read in more than one way. It names the setting that decides. */
export function ambiguity(cause: string, setting: "layout" | "column" | "separator"): InputError {
  return new InputError(`${cause}; choose with --${setting}, or "${setting}" in tagsure.json`);
}

export function wordsOf(line: string): string[] {
  return line.match(/\S+/g) ?? [];
}

/** The cells of each column, from the rows that reach it. */
export function columnsOf(rows: readonly string[][]): string[][] {
  const columns: string[][] = [];
  for (const row of rows)
    for (let column = 0; column < row.length; column++) (columns[column] ??= []).push(row[column]);
  return columns;
}

export function count<T>(items: readonly T[], test: (item: T, index: number) => boolean): number {
  let found = 0;
  for (let index = 0; index < items.length; index++) if (test(items[index], index)) found++;
  return found;
}

export function share<T>(items: readonly T[], test: (item: T, index: number) => boolean): number {
  return items.length === 0 ? 0 : count(items, test) / items.length;
}

/** The commonest number of cells in a row; of equals, the smallest. */
export function usualWidth(rows: readonly string[][]): number {
  const counts: number[] = [0];
  for (const { length } of rows) counts[length] = (counts[length] ?? 0) + 1;
  return counts.reduce((best, rowCount, width) => (rowCount > counts[best] ? width : best), 0);
}
