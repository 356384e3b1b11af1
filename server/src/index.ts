import * as v from "valibot";
import { InputError } from "./errors.js";
import { tokenize as splitProse } from "./corpus/prose/tokenize.js";
import { type AnyModel, modelPath, packModel, readModel, writeModel } from "./project/models.js";
import { train as trainData } from "./model/train/train.js";
import { TrainedModel } from "./model/trained.js";
import { DEFAULT_SETTINGS, LOSS_GUIDE } from "./protocol.js";
import { Tagger } from "./tagger/tagger.js";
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
  const examples = Array.from(sentences, (tokens) => {
    const plain = tokens.map(plainToken);
    return { forms: plain.map(({ form }) => form), tags: plain.map(({ tag }) => tag) };
  });
  return publish(new TrainedModel(trainData(examples).data));
}

/** Splits English prose into sentences of tokens, as the bundled models expect them. */
export function tokenize(text: string): string[][] {
  return splitProse(text);
}

const OptionsSchema = v.object({
  loss: v.optional(v.picklist(Object.keys(LOSS_GUIDE) as Loss[]), DEFAULT_SETTINGS.loss),
  lambda: v.optional(v.pipe(v.number(), v.minValue(0), v.maxValue(1)), DEFAULT_SETTINGS.lambda),
});

function publish(model: AnyModel): Model {
  const tagger = new Tagger(model);
  return {
    tags: Object.freeze([...model.tags]),
    tag: (tokens, options) =>
      tagSentence(tagger, tokens, options ? validate(OptionsSchema, options) : DEFAULT_SETTINGS),
    save: (path) => writeModel(path, packModel(model)),
  };
}

function tagSentence(
  tagger: Tagger,
  tokens: readonly Token[],
  { loss, lambda }: Required<TagOptions>,
): TaggedSentence {
  if (!Array.isArray(tokens))
    throw new InputError("expected an array of tokens; tokenize() makes them from prose");
  const plain = tokens.map(plainToken);
  const foreign = plain.find(({ tag }) => tag !== undefined && !tagger.model.tagIndex.has(tag));
  if (foreign) throw new InputError(`${JSON.stringify(foreign.tag)} is not a tag of the model`);
  const { tags, posteriors, logProbability, expectedLoss } = tagger
    .load(tagger.sequenceOf(plain))
    .decode(loss, lambda);
  const result: TaggedSentence = {
    tokens: plain.map(({ form, tag }, index) => ({
      form,
      tag: tags[index] ?? null,
      confirmed: tag !== undefined,
      posterior: posteriors[index],
      marginals: tagger.marginals(index),
    })),
    logProbability: logProbability > -Infinity ? logProbability : null,
    expectedLoss,
  };
  const logLikelihood = tagger.logLikelihood();
  if (logLikelihood !== undefined) result.logLikelihood = logLikelihood > -Infinity ? logLikelihood : null;
  return result;
}

function plainToken(token: Token): { form: string; tag?: string } {
  const form = typeof token === "string" ? token : token?.form;
  if (typeof form !== "string" || form === "")
    throw new InputError("a token's form must be a string that is not empty");
  return { form, tag: typeof token === "string" ? undefined : (token.tag ?? undefined) };
}
