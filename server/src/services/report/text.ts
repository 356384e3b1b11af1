import type { Evaluation } from "../../tagger/scores.js";
import { headline, type Table, tablesOf } from "./tables.js";

export function textReport(evaluation: Evaluation): string {
  return [headline(evaluation), ...Object.values(tablesOf(evaluation)).map(aligned)].join("\n\n");
}

function aligned({ header, rows }: Table): string {
  const lines = [header, ...rows];
  const widths = header.map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  return lines.map((cells) => cells.map(pad).join("   ")).join("\n");
}
