import * as v from "valibot";
import { tokenize as splitProse } from "./corpus/prose/tokenize.js";
import type { Example } from "./corpus/sentence.js";
import { InputError } from "./errors.js";
import { LOSS_NAMES } from "./loss/losses.js";
import type { Model as CoreModel } from "./model/model.js";
import { train as trainData } from "./model/train/train.js";
import { TrainedModel } from "./model/trained.js";
import { modelPath, readModel, writeModel } from "./project/models.js";
import { DEFAULT_SETTINGS } from "./protocol.js";
import { decode } from "./tagger/decode.js";
import { validate } from "./validate.js";

export { InputError } from "./errors.js";

export type Loss = "sequence" | "label" | "label-valid" | "interpolated";

/** A form alone, or a form with its confirmed tag. */
export type Token = string | { form: string; tag?: string | null };

export interface TagOptions {
  /** The default is `sequence`. */
  loss?: Loss;
  /** The weight of the sequence loss in `interpolated`, from 0 to 1. The default is 0.5. */
  lambda?: number;
}

export interface TaggedToken {
  form: string;
  /** Null where a table model allows no sequence at all. */
  tag: string | null;
  confirmed: boolean;
  /** The probability of `tag`, given the forms and the confirmed tags. */
  posterior: number;
  /** Every tag above zero, the most probable first. */
  marginals: { tag: string; probability: number }[];
}

export interface TaggedSentence {
  tokens: TaggedToken[];
  /** ln p(tags | forms), or null for an impossible sequence. */
  logProbability: number | null;
  /** ln p(forms), or null where that is zero. Only a table model gives it. */
  logLikelihood?: number | null;
  expectedLoss: number;
}

export interface Model {
  readonly tags: readonly string[];
  /** Decodes one sentence. Throws an `InputError` for a tag, or a table's symbol, that the model lacks. */
  tag(tokens: readonly Token[], options?: TagOptions): TaggedSentence;
  /** Writes the model's file, whole or not at all. */
  save(path: string): Promise<void>;
}

/** Loads `en-upos` (the default), `en-xpos`, or the file of a trained model or a table model. */
export function loadModel(nameOrPath: string = DEFAULT_SETTINGS.model): Model {
  return publish(readModel(modelPath(nameOrPath)));
}

/** Trains and tunes a model. Tokens without a tag give context only. */
export function train(sentences: Iterable<readonly Token[]>): Model {
  const examples = Array.from(sentences, exampleFrom);
  return publish(new TrainedModel(trainData(examples).data));
}

/** Splits English prose into sentences of tokens, as the bundled models expect them. */
export function tokenize(text: string): string[][] {
  return splitProse(text);
}

const OptionsSchema = v.object({
  loss: v.optional(v.picklist(LOSS_NAMES satisfies Loss[]), DEFAULT_SETTINGS.loss),
  lambda: v.optional(v.pipe(v.number(), v.minValue(0), v.maxValue(1)), DEFAULT_SETTINGS.lambda),
});

function publish(model: CoreModel): Model {
  return {
    tags: Object.freeze([...model.tags]),
    tag: (tokens, options) =>
      tagSentence(model, tokens, options ? validate(OptionsSchema, options) : DEFAULT_SETTINGS),
    save: (path) => writeModel(path, model.pack()),
  };
}

function tagSentence(
  model: CoreModel,
  tokens: readonly Token[],
  choice: Required<TagOptions>,
): TaggedSentence {
  if (!Array.isArray(tokens))
    throw new InputError("expected an array of tokens; tokenize() makes them from prose");
  const example = exampleFrom(tokens);
  const foreign = example.tags.find((tag) => tag !== undefined && !model.tagIndex.has(tag));
  if (foreign !== undefined) throw new InputError(`${JSON.stringify(foreign)} is not a tag of the model`);
  const decoded = decode(model, example);
  const { tags, posteriors, logProbability, expectedLoss } = decoded.best(choice);
  const result: TaggedSentence = {
    tokens: example.forms.map((form, index) => ({
      form,
      tag: tags[index] ?? null,
      confirmed: example.tags[index] !== undefined,
      posterior: posteriors[index],
      marginals: decoded.marginals(index),
    })),
    logProbability: logProbability > -Infinity ? logProbability : null,
    expectedLoss,
  };
  const { logLikelihood } = decoded;
  if (logLikelihood !== undefined) result.logLikelihood = logLikelihood > -Infinity ? logLikelihood : null;
  return result;
}

function exampleFrom(tokens: readonly Token[]): Example {
  const forms = tokens.map((token) => (typeof token === "string" ? token : token?.form));
  if (forms.some((form) => typeof form !== "string" || form === ""))
    throw new InputError("a token's form must be a string that is not empty");
  return {
    forms,
    tags: tokens.map((token) => (typeof token === "string" ? undefined : (token.tag ?? undefined))),
  };
}
