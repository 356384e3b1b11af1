import type { Example } from "../corpus/sentence.js";
import { marksSpans, type Scheme, spansOf } from "../corpus/spans.js";
import { InputError } from "../errors.js";
import { type Loss, LOSS_NAMES } from "../loss/losses.js";
import type { Model } from "../model/model.js";
import { train } from "../model/train/train.js";
import { piecesOf } from "../model/train/tune.js";
import { TrainedModel } from "../model/trained.js";
import { decode } from "./decode.js";
import { type Evaluation, type Outcome, type SentenceOutcome, summarise } from "./scores.js";

export interface EvaluateOptions {
  /** The loss that the detailed figures are for. Accuracy is given for every loss. */
  loss: Loss;
  lambda: number;
  /** For the models that cross-validation trains. */
  scheme?: Scheme;
  onProgress?: (share: number) => void;
}

/** Tags the examples with their tags hidden, and scores the tokens that have one. */
export function evaluate(model: Model, examples: readonly Example[], options: EvaluateOptions): Evaluation {
  return summarise(outcomesOf(model, examples, options), options);
}

/** Scores each of `folds` runs of the text with a model trained on the others. */
export function crossValidate(
  examples: readonly Example[],
  folds: number,
  options: EvaluateOptions,
): Evaluation {
  const tagged = examples.filter(({ tags }) => tags.some((tag) => tag !== undefined));
  const parts = tagged.length >= folds ? tagged : piecesOf(tagged);
  if (parts.length < folds) throw new InputError(`${folds} folds need at least ${folds} tagged sentences`);
  const outcomes = Array.from({ length: folds }, (_, fold) => {
    const [from, to] = [fold, fold + 1].map((edge) => Math.floor((edge * parts.length) / folds));
    const onProgress = (share: number): void => options.onProgress?.((fold + share) / folds);
    const { data } = train(parts.toSpliced(from, to - from), { onProgress, scheme: options.scheme });
    return outcomesOf(new TrainedModel(data), parts.slice(from, to), { ...options, onProgress: undefined });
  });
  return summarise(outcomes.flat(), options);
}

function outcomesOf(model: Model, examples: readonly Example[], options: EvaluateOptions): SentenceOutcome[] {
  const hasSpans = marksSpans(model.tags);
  return examples.flatMap(({ forms, tags: gold }, index) => {
    if (index % 1000 === 0) options.onProgress?.(index / examples.length);
    const scored = [...gold.keys()].filter((token) => gold[token] !== undefined);
    if (scored.length === 0) return [];
    const decoded = decode(model, { forms, tags: [] });
    const decodings = LOSS_NAMES.map((loss) => decoded.best({ ...options, loss }));
    const shown = decodings[LOSS_NAMES.indexOf(options.loss)];
    const tokens = scored.map((token): Outcome => ({
      gold: gold[token]!,
      tag: shown.tags[token],
      posterior: shown.posteriors[token],
      known: model.knows(forms[token]),
    }));
    const goldSpans = hasSpans && scored.length === forms.length ? spanKeys(gold) : undefined;
    const byLoss = decodings.map(({ tags, impossible }) => {
      const spans = goldSpans ? [...spanKeys(tags)] : [];
      return {
        right: scored.filter((token) => tags[token] === gold[token]).length,
        impossible: impossible.length > 0,
        spans: spans.length,
        rightSpans: spans.filter((span) => goldSpans?.has(span)).length,
      };
    });
    return [{ tokens, goldSpans: goldSpans?.size ?? 0, byLoss }];
  });
}

export function spanKeys(tags: Example["tags"]): Set<string> {
  return new Set(spansOf(tags).map(({ first, last, type }) => `${first} ${last} ${type}`));
}
