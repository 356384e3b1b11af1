import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const scratch = mkdtempSync(join(tmpdir(), "tagsure-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export function ewtPath(treebanks: string, part: string): string {
  return join(treebanks, `en_ewt-ud-${part}.conllu`);
}

/** The rows of the words in each sentence. */
export function ewt(treebanks: string, ...parts: string[]): string[][][] {
  return parts
    .flatMap((part) => readFileSync(ewtPath(treebanks, part), "utf8").trim().split("\n\n"))
    .map((block) =>
      block
        .split("\n")
        .filter((line) => /^\d+\t/.test(line))
        .map((line) => line.split("\t")),
    );
}

/** The sentences again and again, up to a number of tokens. */
export function repeated<T>(sentences: T[][], tokens: number): T[][] {
  const result: T[][] = [];
  for (let left = tokens; left > 0; left -= result[result.length - 1].length) {
    result.push(sentences[result.length % sentences.length].slice(0, left));
  }
  return result;
}

export function asTok(sentences: string[][][], lineBreak = "\n"): string {
  return sentences
    .map((rows) => rows.map((row) => row[1].replaceAll("/", "\\/")).join(" ") + lineBreak)
    .join("");
}

export function seconds(action: () => void): number {
  const start = performance.now();
  action();
  return (performance.now() - start) / 1000;
}

/** The least of several timings: other work on the machine only ever adds time. */
export function best(runs: number, measure: () => number): number {
  return Math.min(...Array.from({ length: runs }, measure));
}

/** A seeded generator of numbers from 0 to 1. */
export function seeded(state: number): () => number {
  return () => (state = (state * 48271) % 0x7fffffff) / 0x7fffffff;
}

export function printTable(header: string[], rows: (string | number)[][]): void {
  const cell = (value: string | number): string =>
    typeof value === "string" ? value : value.toLocaleString("en", { maximumSignificantDigits: 3 });
  console.log(
    `\n${[header, header.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n")}`,
  );
}
