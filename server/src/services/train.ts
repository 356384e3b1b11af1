import { hasRoleIn, marksSpans, type Scheme, slipsIn } from "../corpus/spans.js";
import { at } from "../errors.js";
import { encodeModel } from "../model/file/model-file.js";
import { train } from "../model/train/train.js";
import type { Progress } from "../platform/worker-thread.js";
import { checkDestination, writeWhole } from "../platform/write.js";
import { type Input, nameOf } from "../project/source.js";
import type { TrainResult } from "../protocol.js";
import { impossibleMessage } from "../tagger/decode.js";
import { type PlacedExample, readExamples } from "./examples.js";

export interface TrainJob {
  /** The first one's project gives the scheme, and the tags that the model gets even if no file uses them. */
  inputs: Input[];
  credit?: string;
}

const MAX_SLIPS = 20;

/** Trains a model by `fit`, which is `fitModel` in this thread or in another, and writes it. */
export async function trainModel(
  job: TrainJob,
  out: string,
  fit: (job: TrainJob) => ReturnType<typeof fitModel>,
): Promise<TrainResult> {
  const sources = {
    paths: job.inputs.map(({ path }) => path),
    refusal: "the model would replace one of its training files",
  };
  checkDestination(out, sources);
  const { file, ...result } = await fit(job);
  await writeWhole(out, file, sources);
  return result;
}

export async function fitModel(
  { inputs, credit }: TrainJob,
  onProgress: Progress,
): Promise<TrainResult & { file: Uint8Array }> {
  const { project, scheme } = inputs[0].recipe;
  const tags = project?.tags;
  const { examples, warnings, columns } = await readExamples(inputs, { tags });
  const { data, tokens, heldOutAccuracy } = at(inputs.map(nameOf).join(", "), () =>
    train(examples, { tags, scheme, credit, onProgress }),
  );
  if (scheme && scheme !== "none" && !marksSpans(data.counts.tags))
    warnings.push("note: the tags mark no spans, so the declared scheme is not used");
  warnings.push(...slipNotes(examples, data.scheme));
  return {
    file: encodeModel(data),
    tokens,
    tags: data.counts.tags.length,
    heldOutAccuracy,
    warnings,
    columns,
  };
}

function slipNotes(examples: readonly PlacedExample[], scheme: Scheme): string[] {
  const notes = (scheme === "none" ? [] : examples).flatMap(({ tags, file, lines }) =>
    slipsIn(tags, scheme).map((token) => {
      const cause = hasRoleIn(scheme, tags[token])
        ? impossibleMessage(tags, token)
        : `${tags[token]} is no tag of that scheme`;
      return `${file}:${lines[token] ?? lines.at(-1)}: note: a slip in ${scheme.toUpperCase()}: ${cause}`;
    }),
  );
  return notes.length > MAX_SLIPS
    ? [...notes.slice(0, MAX_SLIPS), `note: and ${notes.length - MAX_SLIPS} more slips`]
    : notes;
}
