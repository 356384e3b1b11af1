import type { Evaluation } from "../../tagger/scores.js";
import { headline, layerTable, MAX_LAYER_TAGS, partsOf, type Table, tablesOf, tokenTable } from "./tables.js";

export function textReport(evaluation: Evaluation): string {
  const details = partsOf(evaluation).flatMap(([name, own]) => [
    ...(name ? [`== ${name} ==`] : []),
    ...Object.values(tablesOf(own, name ? MAX_LAYER_TAGS : undefined))
      .filter(({ rows }) => rows.length > 0)
      .map(aligned),
  ]);
  return [
    headline(evaluation),
    ...[...layerTable(evaluation), ...tokenTable(evaluation)].map(aligned),
    ...details,
  ].join("\n\n");
}

export function aligned({ header, rows, words = 1 }: Table): string {
  const lines = [header, ...rows];
  const widths = header.map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  const pad = (cell: string, column: number): string =>
    column < words ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return lines.map((cells) => cells.map(pad).join("   ")).join("\n");
}
