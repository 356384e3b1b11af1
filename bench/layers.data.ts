import { readFileSync } from "node:fs";
import { withFeature } from "../server/src/corpus/layers.js";

/** The ten cells of each word, by sentence. */
export type Treebank = string[][][];

export function readRows(path: string): Treebank {
  return readFileSync(path, "utf8")
    .split("\n\n")
    .map((block) =>
      block
        .split("\n")
        .filter((line) => /^\d+\t/.test(line))
        .map((line) => line.split("\t")),
    )
    .filter((rows) => rows.length > 0);
}

export function asConllu(treebank: Treebank): string {
  return treebank.map((rows) => `${rows.map((row) => row.join("\t")).join("\n")}\n\n`).join("");
}

export function tagsIn(treebank: Treebank): number {
  return new Set(treebank.flat().map((row) => row.slice(3, 6).join())).size;
}

/** Gives the words one more feature, their dependency relation, which multiplies the tags and hangs on the context. */
export function withRelations(treebank: Treebank): Treebank {
  return treebank.map((rows) =>
    rows.map((row) => row.with(5, withFeature(row[5], "Relation", row[7].split(":")[0]))),
  );
}

/**
 * A large corpus from a small one. Each copy respells the stems, so that the vocabulary grows as in real text, and
 * the longer words have a feature that their first letter decides.
 */
export function multiplied(treebank: Treebank, copies: number): Treebank {
  return Array.from({ length: copies }, (_, copy) =>
    treebank.map((rows) =>
      rows.map((row) => {
        if (row[1].length < 5 || row[2].length < 3) return row;
        const dialect = copy % (1 + (row[2].charCodeAt(1) % 6));
        const respell = (text: string): string => text[0] + "bdgkmp"[dialect] + text.slice(1);
        const feats = withFeature(row[5], "Class", String((row[2].charCodeAt(0) + dialect) % 2));
        return row.with(1, respell(row[1])).with(2, respell(row[2])).with(5, feats);
      }),
    ),
  ).flat();
}
