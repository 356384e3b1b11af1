import { InputError } from "../errors.js";
import type { Model } from "../model/model.js";
import { train } from "../model/train/train.js";
import { fileError, isSameFile } from "../platform/files.js";
import { writeModel } from "../project/models.js";
import { nameOf, type Source } from "../project/source.js";
import type { Settings, TrainResult } from "../protocol.js";
import { crossValidate, evaluate } from "../tagger/evaluate.js";
import type { Evaluation } from "../tagger/scores.js";
import { readExamples } from "./examples.js";

/** The long jobs, as both the command line and the editor's worker run them. */
export type Progress = (share: number) => void;

export interface TrainJob {
  sources: Source[];
  out: string;
  /** The project's tags, which the model gets even if no file uses them. */
  tags?: string[];
  credit?: string;
}

export async function trainModel(
  { sources, out, tags, credit }: TrainJob,
  onProgress: Progress,
  warn?: (warning: string) => void,
): Promise<TrainResult> {
  if (sources.some(({ path }) => isSameFile(path, out))) {
    throw new InputError(`${out}: the model would replace one of its training files`);
  }
  const examples = await readExamples(sources, { tags }, warn);
  const { data, tokens, heldOutAccuracy } = about(sources, () =>
    train(examples, { tags, credit, onProgress }),
  );
  await writeModel(out, { data });
  return { tokens, tags: data.counts.tags.length, heldOutAccuracy };
}

export interface EvaluateJob extends Pick<Settings, "loss" | "lambda"> {
  sources: Source[];
  /** The project's tags, which help to read the files where there is no model. */
  tags?: string[];
}

/** Scores a model, or with a number of folds, the models that the files themselves would train. */
export async function evaluateModel(
  { sources, loss, lambda, tags }: EvaluateJob,
  subject: Model | number,
  onProgress: Progress,
): Promise<Evaluation> {
  const options = { loss, lambda, onProgress };
  const examples = await readExamples(sources, typeof subject === "number" ? { tags } : { model: subject });
  return about(sources, () =>
    typeof subject === "number"
      ? crossValidate(examples, subject, options)
      : evaluate(subject, examples, options),
  );
}

function about<T>(sources: Source[], action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw fileError(sources.map(nameOf).join(", "), error);
  }
}
