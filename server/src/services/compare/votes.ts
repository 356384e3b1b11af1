import { sentenceKey } from "../../corpus/align.js";
import type { Format } from "../../corpus/format.js";
import { read } from "../../corpus/read.js";
import type { Tagset } from "../../corpus/tagset.js";
import { readRecord, recordPathOf } from "../../project/disputes.js";
import { batchesOf, type Input } from "../../project/source.js";
import type { TaggedToken } from "../../tagger/findings.js";
import { addVotes } from "../../tagger/votes.js";

/** For a merged file, a function that gives its sentences their votes. It must get them all, in order. */
export async function voterFor(
  input: Input,
  tagset: Tagset,
): Promise<((sentence: TaggedToken[]) => void) | undefined> {
  const path = recordPathOf(input.path);
  if (path === undefined) return undefined;
  const record = readRecord(path, input.recipe.project?.bounds);
  const keys: string[] = [];
  let format: Format;
  for await (const batch of batchesOf(input, tagset)) {
    format = batch.format;
    for (const tokens of read(batch.text, format, tagset).sentences)
      keys.push(sentenceKey(tokens.map(({ form }) => form)));
  }
  let next = 0;
  return (sentence) => {
    const index = next++;
    addVotes(
      sentence,
      format,
      record.annotators,
      record.disputesIn(keys[index], () => ({ keys, index })),
    );
  };
}
