import type { Batch } from "../corpus/batch.js";
import { type Converter, CONVERTERS } from "../corpus/outputs.js";
import { Tagset } from "../corpus/tagset.js";
import { at } from "../errors.js";
import type { Model } from "../model/model.js";
import { codecFor } from "../platform/encoding.js";
import { TaskRunner } from "../platform/worker-thread.js";
import { batchesOf, type Source } from "../project/source.js";
import { keepsLayout, tagBatch, type TaggedBatch, type TagOptions } from "./tag-batch.js";

/** How many batches may wait on each worker. It bounds the memory when the output is read slowly. */
const BATCHES_AHEAD = 4;

/** Streams one file tagged. With several jobs, worker threads take its batches in turn, and the order is kept. */
export async function* tagStream(
  source: Source,
  model: Model,
  options: TagOptions & { jobs?: number },
  warn: (warning: string) => void,
  numbering = { sentences: 0 },
): AsyncGenerator<{ batch: Batch; bytes: string | Uint8Array }> {
  const { jobs = 1, loss, lambda, output, retag, confirmedOnly } = options;
  const tagOptions = { loss, lambda, output, retag, confirmedOnly };

  const codec = codecFor(source.options.encoding);
  const runners: TaskRunner[] = [];
  const queue: { batch: Batch; result: TaggedBatch | Promise<TaggedBatch> }[] = [];
  let firstDoubt: string | undefined;
  const take = async (): Promise<{ batch: Batch; bytes: string | Uint8Array }> => {
    const { batch, result } = queue.shift()!;
    const { content, warnings, note } = await result;
    warnings.forEach((warning) => warn(warning));
    firstDoubt ??= note;
    if (Array.isArray(content)) {
      const { heading = "", writer }: Converter = CONVERTERS[output as keyof typeof CONVERTERS];
      const write = writer(new Tagset(model.tags));
      return {
        batch,
        bytes: content
          .map((sentence) => (numbering.sentences ? "" : heading) + write(sentence, ++numbering.sentences))
          .join(""),
      };
    }
    const text = content;
    return {
      batch,
      bytes: keepsLayout(output, batch.format) ? at(batch.file, () => codec.encode(text)) : text,
    };
  };
  const send = (batch: Batch, turn: number): Promise<TaggedBatch> => {
    if (!runners[turn]) (runners[turn] = new TaskRunner()).run("useModel", model.pack()).catch(() => {});
    const result = runners[turn].run("tag", { batch, options: tagOptions });
    // A failure is reported when its turn comes.
    result.catch(() => {});
    return result;
  };

  let unreadable: { error: unknown } | undefined;
  // A fault in reading waits for the batches before it, so that output and errors come in the file's order.
  async function* batches(): AsyncGenerator<Batch> {
    try {
      yield* batchesOf(source, new Tagset(model.tags));
    } catch (error) {
      unreadable = { error };
    }
  }

  try {
    let count = 0;
    for await (const batch of batches()) {
      // The first batch is tagged here, so a small file starts no thread.
      const isLocal = jobs === 1 || count === 0;
      queue.push({
        batch,
        result: isLocal ? tagBatch(model, batch, tagOptions) : send(batch, count % jobs),
      });
      count++;
      if (isLocal || queue.length >= BATCHES_AHEAD * jobs) yield await take();
    }
    while (queue.length > 0) yield await take();
    if (unreadable) throw unreadable.error;
    if (firstDoubt !== undefined) warn(firstDoubt);
  } finally {
    for (const runner of runners) runner?.stop();
  }
}
