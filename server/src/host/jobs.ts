import { resolve } from "node:path";
import { InputError } from "../errors.js";
import type { Settings, TrainResult } from "../protocol.js";
import { train } from "../model/train.js";
import { crossValidate, evaluate } from "../tagger/evaluate.js";
import type { Evaluation } from "../tagger/scores.js";
import { nameOf, type Source } from "./corpus.js";
import { checkTagsFit, readExamples } from "./examples.js";
import { fileError } from "./files.js";
import { type AnyModel, writeModel } from "./models.js";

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
): Promise<TrainResult> {
  if (sources.some(({ path }) => resolve(path) === resolve(out))) {
    throw new InputError(`${out}: the model would replace one of its training files`);
  }
  const examples = await readExamples(sources, tags);
  const { data, tokens, heldOutAccuracy } = about(sources, () =>
    train(examples, { tags, credit, onProgress }),
  );
  await writeModel(out, { data });
  return { tokens, tags: data.counts.tags.length, heldOutAccuracy };
}

export interface EvaluateJob extends Pick<Settings, "loss" | "lambda"> {
  sources: Source[];
}

/** Scores a model, or with a number of folds, the models that the files themselves would train. */
export async function evaluateModel(
  { sources, loss, lambda }: EvaluateJob,
  subject: AnyModel | number,
  onProgress: Progress,
): Promise<Evaluation> {
  const options = { loss, lambda, onProgress };
  const examples = await readExamples(sources, typeof subject === "number" ? [] : subject.tags);
  return about(sources, () => {
    if (typeof subject === "number") return crossValidate(examples, subject, options);
    checkTagsFit(examples, subject.tags);
    return evaluate(subject, examples, options);
  });
}

function about<T>(sources: Source[], action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw fileError(sources.map(nameOf).join(", "), error);
  }
}
