// Span F1 with word lists and under the span loss, the calibration of spans, and what a long list costs.
import type { Example } from "../server/src/corpus/sentence.js";
import { modelOf, trainData } from "../server/src/model/make.js";
import type { Model } from "../server/src/model/model.js";
import { emptyModel } from "../server/src/model/train/adapt.js";
import { DEFAULT_SETTINGS } from "../server/src/protocol.js";
import { evaluate } from "../server/src/tagger/evaluate.js";
import { benchArguments, percentage, readTreebank } from "./accuracy.data.js";
import { type Entry, namesIn, randomHalf, spanF1, withList } from "./entities.data.js";

const FOLDS = 4;
/** Sentences are held out in runs, since a document repeats its names. */
const RUN = 100;
const SEEDS = [1, 2, 3, 4, 5];
const LONG_LIST = 500_000;

const { folder, part } = benchArguments("entities");
const dev = readTreebank(folder, "en_ewt-ud-dev.iob2", 3);
const foldOf = (index: number): number => Math.floor(index / RUN) % FOLDS;
const parts: [Model, Example[]][] =
  part === "test"
    ? [[modelOf(trainData(dev)), readTreebank(folder, "en_ewt-ud-test.iob2", 3)]]
    : Array.from({ length: FOLDS }, (_, fold) => [
        modelOf(trainData(dev.filter((_, index) => foldOf(index) !== fold))),
        dev.filter((_, index) => foldOf(index) === fold),
      ]);
const { tags } = parts[0][0];
const types = [...new Set(namesIn(dev).map(({ label }) => label))];

/** The runs of proper nouns in a treebank, with types dealt out in turn. */
function properNouns(file: string): Entry[] {
  const runs = readTreebank(folder, file).map(({ forms, tags }) => ({
    forms,
    tags: tags.map((tag) => (tag === "PROPN" ? "I-NAME" : "O")),
  }));
  return namesIn(runs).map(({ phrase }, index) => ({ phrase, label: types[index % types.length] }));
}

const foreign = ["fr_sequoia", "wo_wtb"].flatMap((name) => properNouns(`${name}-ud-train.conllu`));
const absentFrom = (text: Example[], entries: Entry[]): Entry[] => {
  const names = new Set(namesIn(text).map(({ phrase }) => phrase));
  return entries.filter(({ phrase }) => !names.has(phrase));
};
const listed = (entriesFor: (text: Example[]) => Entry[], base?: Model): typeof parts =>
  parts.map(([model, text]) => [withList(base ?? model, entriesFor(text), !!base), text]);
const withHalves = (base?: Model): string => {
  const scores = SEEDS.map((seed) => spanF1(listed((text) => randomHalf(namesIn(text), seed), base)));
  const mean = scores.reduce((sum, score) => sum + score) / scores.length;
  return `${percentage(mean)} (${percentage(Math.min(...scores))} to ${percentage(Math.max(...scores))})`;
};

console.log(`Span F1 on ${part}`);
console.table({
  "the model alone": percentage(spanF1(parts)),
  "with half of the text's names": withHalves(),
  "that list, without a model": withHalves(modelOf({ data: emptyModel(tags) })),
  "with French and Wolof names that are none of the text's": percentage(
    spanF1(listed((text) => absentFrom(text, foreign))),
  ),
  "with English proper nouns that are none of the text's names": percentage(
    spanF1(listed((text) => absentFrom(text, properNouns("en_ewt-ud-train.conllu")))),
  ),
});
console.table(
  Object.fromEntries(
    [0.5, 0.6, 0.65, 0.7, 0.75, 0.8].map((recallWeight) => [
      `span, recall weight ${recallWeight}`,
      percentage(spanF1(parts, { loss: "span", recallWeight })),
    ]),
  ),
);

const [[model, text]] = parts;
for (const [name, each] of Object.entries({
  alone: model,
  "with half of the names": withList(model, randomHalf(namesIn(text), 1)),
})) {
  const { error, bins } = evaluate(each, text, DEFAULT_SETTINGS).spanCalibration!;
  console.log(`Calibration error of suggested spans, ${name}: ${percentage(error)}%`);
  console.table(
    bins.map(({ tokens, posterior, accuracy }) => ({
      spans: tokens,
      posterior: percentage(posterior, 0),
      right: percentage(accuracy, 0),
    })),
  );
}

const timed = <T>(work: () => T): [T, number] => {
  const start = performance.now();
  return [work(), performance.now() - start];
};
const long = Array.from({ length: LONG_LIST }, (_, index) => ({
  phrase: `${foreign[index % foreign.length].phrase} ${foreign[Math.floor(index / foreign.length)].phrase}`,
  label: types[index % types.length],
}));
const [guidedModel, indexing] = timed(() => withList(model, long));
const [without, withLong] = [model, guidedModel].map((each) =>
  Math.min(...SEEDS.map(() => timed(() => spanF1([[each, text]]))[1])),
);
console.log(
  `A list of ${LONG_LIST} phrases is indexed in ${Math.round(indexing)} ms, and tagging takes ${(withLong / without).toFixed(2)} times as long.`,
);
