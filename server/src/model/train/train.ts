import type { Example } from "../../corpus/sentence.js";
import { marksSpans, recogniseScheme, type Scheme, type Step } from "../../corpus/spans.js";
import { TagSchema } from "../../corpus/tagset.js";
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
import { splitCounts } from "./split.js";
import { tune } from "./tune.js";

export interface TrainOptions {
  /** Tags that the model should have even if no example does. */
  tags?: readonly string[];
  /** Declared, and otherwise taken from what the examples regularly do. */
  scheme?: Scheme;
  /** Stored in the model: who made the training data, and under which licence. */
  credit?: string;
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
  const { smoothing, accuracy } = tune(examples, untuned, options.onProgress);
  const sentences = Int32Array.from(new Set(examples.map(({ forms }) => fingerprint(forms)))).sort();
  return {
    data: { ...untuned, smoothing, sentences },
    tokens: taggedTokens(counts),
    heldOutAccuracy: accuracy,
  };
}

/** A model that knows a list of tags and nothing else. */
export function emptyModel(tags: readonly string[]): TrainedData {
  return fromCounts(mergeCounts(tags, []));
}

/** A person's decision on their own corpus says more than a token of the corpus that the base model came from. */
const LESSON_WEIGHT = 2;
/** The guesser is fitted again once the lessons are this share of the base model's tokens. */
export const REFIT_SHARE = 0.05;

/** The base model after learning `lessons`, with `extraTags` added. It depends on nothing else, order included. */
export function adapt(
  base: TrainedData,
  extraTags: readonly string[],
  lessons: readonly Counts[],
  declared?: Scheme,
): TrainedData {
  const tags = [...new Set([...base.counts.tags, ...extraTags])];
  const baseTokens = taggedTokens(base.counts);
  const learnt = mergeCounts(tags, lessons);
  const lessonWeight = baseTokens > 0 ? LESSON_WEIGHT : 1;
  const weighted = { ...learnt, counts: learnt.counts.map((count) => count * lessonWeight) };
  const { counts: split, moved } = splitCounts(base.counts, learnt, base.scheme !== "none");
  const counts = mergeCounts(tags, [split, weighted]);
  const hasNewTags = tags.length > base.counts.tags.length;
  const refit = hasNewTags || taggedTokens(learnt) > REFIT_SHARE * baseTokens;
  return {
    ...base,
    counts,
    moved,
    lessonWeight,
    taught: baseTokens > 0 ? keysBeyond(base.counts, counts) : new Uint8Array(),
    guesser: refit ? trainGuesser(gatherLexicon(counts)) : base.guesser,
    scheme:
      declared || hasNewTags || baseTokens === 0
        ? schemeOf(moved ? mergeCounts(tags, [base.counts, weighted]) : counts, declared, base.scheme)
        : base.scheme,
  };
}

/** Marks the keys of `counts` that `base` lacks. Both lists are sorted, and the first holds the second. */
function keysBeyond(base: Counts, { keys }: Counts): Uint8Array {
  const isNew = new Uint8Array(keys.length);
  for (let id = 0, baseId = 0; id < keys.length; id++) {
    if (keys[id] === base.keys[baseId]) baseId++;
    else isNew[id] = 1;
  }
  return isNew;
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

function schemeOf(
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
