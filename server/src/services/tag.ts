import type { Chunk } from "../corpus/batch.js";
import { keepsLayout, tagChunk, type TaggedChunk, type TagOptions } from "./tag-batch.js";
import { at } from "../errors.js";
import { Tagset } from "../corpus/tagset.js";
import { Tagger } from "../tagger/tagger.js";
import { chunksOf, type Source } from "../project/source.js";
import { codecFor } from "../platform/encoding.js";
import { type AnyModel, packModel } from "../project/models.js";
import { TaskRunner } from "../platform/worker-thread.js";

/** How many chunks may wait on each worker. It bounds the memory when the output is read slowly. */
const CHUNKS_AHEAD = 4;

/** Streams one file tagged. With several jobs, worker threads take its chunks in turn, and the order is kept. */
export async function* tagStream(
  source: Source,
  model: AnyModel,
  options: TagOptions & { jobs?: number },
  warn: (warning: string) => void,
): AsyncGenerator<{ chunk: Chunk; bytes: string | Uint8Array }> {
  const { jobs = 1, loss, lambda, output, retag, confirmedOnly } = options;
  const tagOptions = { loss, lambda, output, retag, confirmedOnly };
  const tagger = new Tagger(model);
  const codec = codecFor(source.options.encoding);
  const runners: TaskRunner[] = [];
  const queue: { chunk: Chunk; result: TaggedChunk | Promise<TaggedChunk> }[] = [];
  let firstDoubt: string | undefined;
  const take = async (): Promise<{ chunk: Chunk; bytes: string | Uint8Array }> => {
    const { chunk, result } = queue.shift()!;
    const { text, warnings, doubt } = await result;
    warnings.forEach((warning) => warn(warning));
    firstDoubt ??= doubt;
    return { chunk, bytes: keepsLayout(output, chunk) ? at(chunk.file, () => codec.encode(text)) : text };
  };
  const send = (chunk: Chunk, turn: number): Promise<TaggedChunk> => {
    if (!runners[turn]) (runners[turn] = new TaskRunner()).run("useModel", packModel(model)).catch(() => {});
    const result = runners[turn].run("tag", { chunk, options: tagOptions });
    // A failure is reported when its turn comes.
    result.catch(() => {});
    return result;
  };

  let unreadable: { error: unknown } | undefined;
  // A fault in reading waits for the chunks before it, so that output and errors come in the file's order.
  async function* chunks(): AsyncGenerator<Chunk> {
    try {
      yield* chunksOf(source, new Tagset(model.tags));
    } catch (error) {
      unreadable = { error };
    }
  }

  try {
    let count = 0;
    for await (const chunk of chunks()) {
      // The first chunk is tagged here, so a small file starts no thread.
      const isLocal = jobs === 1 || count === 0;
      queue.push({
        chunk,
        result: isLocal ? tagChunk(tagger, chunk, tagOptions) : send(chunk, count % jobs),
      });
      count++;
      if (isLocal || queue.length >= CHUNKS_AHEAD * jobs) yield await take();
    }
    while (queue.length > 0) yield await take();
    if (unreadable) throw unreadable.error;
    if (firstDoubt !== undefined) warn(firstDoubt);
  } finally {
    for (const runner of runners) runner?.stop();
  }
}
