import type { Chunk } from "../analysis/chunk.js";
import { keepsLayout, tagChunk, type TaggedChunk, type TagOptions } from "../analysis/tag-chunk.js";
import { Tagset } from "../formats/tagset.js";
import { Tagger } from "../tagger/tagger.js";
import { chunksOf, type Source } from "./corpus.js";
import { codecFor } from "./encoding.js";
import { type AnyModel, packModel } from "./models.js";
import { TaskRunner } from "./task-runner.js";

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
  const take = async (): Promise<{ chunk: Chunk; bytes: string | Uint8Array }> => {
    const { chunk, result } = queue.shift()!;
    const { text, warnings } = await result;
    warnings.forEach((warning) => warn(warning));
    return { chunk, bytes: keepsLayout(output, chunk) ? codec.encode(text) : text };
  };
  const send = (chunk: Chunk, turn: number): Promise<TaggedChunk> => {
    if (!runners[turn]) (runners[turn] = new TaskRunner()).run("useModel", packModel(model)).catch(() => {});
    const result = runners[turn].run("tag", { chunk, options: tagOptions });
    // A failure is reported when its turn comes.
    result.catch(() => {});
    return result;
  };

  try {
    let count = 0;
    for await (const chunk of chunksOf(source, new Tagset(model.tags))) {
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
  } finally {
    for (const runner of runners) runner?.stop();
  }
}
