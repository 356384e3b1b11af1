import { existsSync } from "node:fs";
import type { Batch } from "../corpus/batch.js";
import { type Converter, CONVERTERS } from "../corpus/outputs.js";

import { at } from "../errors.js";
import { tagsetOfModel } from "../model/tagset.js";
import { type Codec, codecFor } from "../platform/encoding.js";
import { WorkerThread } from "../platform/worker-thread.js";
import { writeWhole } from "../platform/write.js";
import { batchesOf, nameOf, type Source, textOf } from "../project/source.js";
import { mapChoice, type ModelChoice } from "../tagger/models.js";
import { type batchApi, keepsLayout, tagBatch, type TaggedBatch, type TagOptions } from "./tag-batch.js";
import { layersToFill } from "./tag-layers.js";

export interface TagJob<S extends Source> {
  sources: readonly S[];
  modelFor(source: S): Promise<ModelChoice>;
  optionsFor(source: S): TagOptions;
  /** How many workers take the batches in turn. With none, this thread tags them. */
  threads: number;
  warn(warning: string): void;
  signal?: AbortSignal;
}

/** How many batches may wait on each worker. It bounds the memory when the output is read slowly. */
const BATCHES_AHEAD = 4;

/** Writes the files tagged. Only with `allowsInPlace` may `out` be one of them, and then only by its own name. */
export function exportFiles<S extends Source>(
  job: TagJob<S>,
  out: string,
  allowsInPlace = false,
): Promise<void> {
  const paths = job.sources.map(({ path }) => path);
  return writeWhole(out, tagFiles(job), {
    paths,
    allowsInPlace,
    refusal: "the output would replace the file that it is made from",
  });
}

/** Streams the files tagged. Output in their own layout keeps their encoding, and converted output is UTF-8. */
export async function* tagFiles<S extends Source>(job: TagJob<S>): AsyncGenerator<string | Uint8Array> {
  let sentences = 0;
  let gap: string | Uint8Array = "";
  for (const source of job.sources) {
    const choice = await job.modelFor(source);
    const options = job.optionsFor(source);
    const { output } = options;
    const tagset = tagsetOfModel(choice.model);
    const codec = at(nameOf(source), () => codecFor(source.options.encoding));
    const converter: Converter | undefined = CONVERTERS[output as keyof typeof CONVERTERS];

    let firstNote: string | undefined;
    if (gap.length > 0) yield gap;
    gap = "";
    const batches = batchesOf(output === "same" ? await withMark(source, codec) : source, tagset, codec);
    for await (const [batch, { content, warnings, note }] of tagBatches(
      batches,
      choice,
      options,
      job.threads,
    )) {
      job.signal?.throwIfAborted();
      warnings.forEach((warning) => job.warn(warning));
      firstNote ??= note;
      if (Array.isArray(content)) {
        const layers = layersToFill(choice.model, batch.format, true);
        const write = converter.writer(tagset, layers);
        yield content
          .map(
            (sentence) =>
              (sentences ? "" : (converter.heading?.(layers) ?? "")) + write(sentence, ++sentences),
          )
          .join("");
      } else if (keepsLayout(output, batch.format)) {
        yield at(batch.file, () => codec.encode(content));
        gap = codec.encode(sentenceBreak(batch));
      } else {
        yield content;
      }
    }
    if (firstNote !== undefined) job.warn(firstNote);
  }
}

/** Tags the batches, and keeps their order. A fault in reading waits for the batches before it. */
async function* tagBatches(
  batches: AsyncIterable<Batch>,
  choice: ModelChoice,
  options: TagOptions,
  threads: number,
): AsyncGenerator<[Batch, TaggedBatch]> {
  const workers = Array.from(
    { length: threads },
    () =>
      new WorkerThread<typeof batchApi>({
        onStart: (api) => api.useModel.asEvent(mapChoice(choice, (model) => model.pack())),
      }),
  );
  const queue: Promise<[Batch, TaggedBatch]>[] = [];
  const send = async (batch: Batch, turn: number): Promise<[Batch, TaggedBatch]> => [
    batch,
    await workers[turn].call.tagBatch(batch, options),
  ];
  let count = 0;
  try {
    try {
      for await (const batch of batches) {
        // The first batch is tagged here, so a small file starts no thread.
        if (threads === 0 || count++ === 0) yield [batch, tagBatch(choice, batch, options)];
        // A failure is reported when its turn comes.
        else queue[queue.push(send(batch, count % threads)) - 1].catch(() => {});
        if (queue.length > BATCHES_AHEAD * threads) {
          yield await queue[0];
          void queue.shift();
        }
      }
    } catch (error) {
      for (const result of queue) yield await result;
      throw error;
    }
    for (const result of queue) yield await result;
  } finally {
    for (const worker of workers) worker.stop();
  }
}

/** An editor hands its text over without the byte-order mark. Reading the file also shows that the encoding is its own. */
export async function withMark(source: Source, codec: Codec): Promise<Source> {
  if (source.text === undefined || source.text.startsWith("\uFEFF") || !existsSync(source.path))
    return source;
  let first: string | undefined;
  for await (const piece of textOf({ ...source, text: undefined }, codec)) first ||= piece[0];
  return first === "\uFEFF" ? { ...source, text: first + source.text } : source;
}

/** What must follow a file so that its last sentence does not run into the next file's first. */
function sentenceBreak({ text, format }: Batch): string {
  const ending = text.slice(text.trimEnd().length).match(/\r\n|[\r\n]/g) ?? [];
  return (ending[0] ?? "\n").repeat(Math.max(0, (format.multiline ? 2 : 1) - ending.length));
}
