// Changing the tagset: node scripts/bench.mjs tagset TREEBANK_FOLDER [--dev]
import { modelPath, readModel } from "../server/src/project/models.js";
import { benchArguments, percentage } from "./accuracy.data.js";
import { printTable } from "./measure.js";
import { readSentences, recallOfConjunctions, scoreSplit, SPLITS } from "./tagset.cases.js";

const { folder, part } = benchArguments("tagset");
const dev = readSentences(folder, "en_ewt-ud-dev.conllu");
// The lessons come from the dev set, so with --dev one half of it teaches and the other is scored.
const [taught, scored] =
  part === "dev"
    ? [0, 1].map((half) => dev.filter((_, index) => index % 2 === half))
    : [dev, readSentences(folder, "en_ewt-ud-test.conllu")];

for (const [name, sizes] of [
  ["en-upos", [10, 30, 100]],
  ["en", [100]],
] as const) {
  const base = readModel(modelPath(name));
  printTable(
    [`${name}: CCONJ tokens that get the project's name`, "%"],
    [false, true].map((rename) => [
      rename ? "renamed" : "as it is",
      percentage(recallOfConjunctions(base, scored, rename), 1),
    ]),
  );
  const cases = [...sizes.map((rows) => [rows, false] as const), [30, true] as const];
  printTable(
    [
      `${name}: recall (precision) of the new tag in %, by rows retagged`,
      ...cases.map(([rows, isSparse]) => `${rows}${isSparse ? " alone" : ""}`),
    ],
    SPLITS.map((split) => [
      split.name,
      ...cases.map(([rows, isSparse]) => {
        const { recall, precision } = scoreSplit(base, split, taught, scored, rows, isSparse);
        return `${percentage(recall, 0)} (${percentage(precision, 0)})`;
      }),
    ]),
  );
}
