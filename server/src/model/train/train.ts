import type { Example } from "../../corpus/sentence.js";
import { marksSpans, recogniseScheme, type Scheme, type Step } from "../../corpus/spans.js";
import { TagSchema } from "../../corpus/tagset.js";
import type { Vectors } from "../../engine/tables.js";
import { InputError } from "../../errors.js";
import { checkSequenceLength } from "../../limits.js";
import { validate } from "../../validate.js";
import { tabulate } from "../counts/count-table.js";
import { countExamples, type Counts, mergeCounts, taggedTokens } from "../counts/counts.js";
import { gatherLexicon } from "../counts/lexicon.js";
import { fingerprint } from "../counts/words.js";
import { trainGuesser } from "../guesser/fit.js";
import type { TrainedData } from "../trained-data.js";
import { DEFAULT_SMOOTHING } from "../weights/smoothing.js";
import { Folds } from "./folds.js";
import { trainSecondPass } from "./second-pass.js";
import { tune } from "./tune.js";

export interface TrainOptions {
  /** Tags that the model should have even if no example does. */
  tags?: readonly string[];
  /** Declared, and otherwise taken from what the examples regularly do. */
  scheme?: Scheme;
  /** Stored in the model: who made the training data, and under which licence. */
  credit?: string;
  vectors?: Vectors;
  /** Called with the share of the work that is done. */
  onProgress?: (share: number) => void;
}

export interface Training {
  data: TrainedData;
  tokens: number;
  /** Accuracy on the parts held out for tuning. Absent when the corpus is too small to hold any out. */
  heldOutAccuracy?: number;
}

/** Trains a model. The same examples always give the same model. */
export function train(examples: readonly Example[], options: TrainOptions = {}): Training {
  for (const { forms } of examples) checkSequenceLength(forms.length);
  const found = countExamples(examples);
  if (found.tags.length === 0) throw new InputError("no tagged token to learn from");
  const tags = [...new Set([...found.tags, ...(options.tags ?? [])])]
    .map((tag) => validate(TagSchema, tag))
    .sort();
  const counts = mergeCounts(tags, [found]);
  const untuned = { ...fromCounts(counts, options.scheme), credit: options.credit ?? "" };
  const { vectors, onProgress = () => {} } = options;
  const folds = new Folds(examples, vectors ? { ...untuned, vectors } : untuned);
  const { smoothing, accuracy } = tune(folds, (share) => onProgress(0.1 + 0.3 * share));
  const better = trainSecondPass(folds, smoothing, (share) => onProgress(0.4 + 0.6 * share));
  onProgress(1);
  const sentences = Int32Array.from(new Set(examples.map(({ forms }) => fingerprint(forms)))).sort();
  return {
    data: { ...(better?.data ?? { ...untuned, smoothing }), sentences },
    tokens: taggedTokens(counts),
    heldOutAccuracy: better?.accuracy ?? accuracy,
  };
}

export function fromCounts(counts: Counts, declared?: Scheme): TrainedData {
  return {
    counts,
    guesser: trainGuesser(gatherLexicon(counts)),
    smoothing: DEFAULT_SMOOTHING,
    scheme: schemeOf(counts, declared),
    sentences: new Int32Array(),
    lessonWeight: 0,
    taught: new Uint8Array(),
    credit: "",
  };
}

export function schemeOf(
  { tags, pairs: [, , codes, codesBefore], counts }: Counts,
  declared?: Scheme,
  expected?: Scheme,
): Scheme {
  if (!marksSpans(tags)) return "none";
  if (declared) return declared;
  const names = [undefined, null, ...tags];
  const table = tabulate([codesBefore, codes], [names.length, names.length], counts);
  const steps = Array.from(table.counts, (count, row): Step => [
    names[table.columns[0][row]],
    names[table.columns[1][row]],
    count,
  ]);
  return recogniseScheme(tags, steps, expected);
}
