import { type Chunk, placeOf, sentencesOf } from "../analysis/chunk.js";
import { at, InputError } from "../errors.js";
import { inferInlineTags } from "../formats/detect.js";
import { Tagset } from "../formats/tagset.js";
import { checkSequenceLength, checkTagCount } from "../limits.js";
import type { Example } from "../model/model.js";
import { TagSchema } from "../model/tags.js";
import { validate } from "../validate.js";
import { chunksOf, type Source } from "./corpus.js";

/**
 * Reads tagged files to train on or to score against. Any tag counts, not only the `known` ones; but
 * those, when there are any, help to find the column.
 */
export async function readExamples(
  sources: readonly Source[],
  known: readonly string[] = [],
): Promise<Example[]> {
  const examples: Example[] = [];
  const seen = new Set<string>();
  for (const source of sources) {
    const chunks: Chunk[] = [];
    for await (const chunk of chunksOf(source, known.length > 0 ? new Tagset(known) : Tagset.ANY))
      chunks.push(chunk);
    const format = chunks[0]?.format;
    const isSuffixed = format?.layout === "tok" && !format.column;
    const inferred = isSuffixed
      ? inferInlineTags(chunks.map(({ text }) => text).join(""), format)
      : undefined;
    const tagset = inferred ? new Tagset([...known, ...seen, ...inferred]) : Tagset.ANY;
    for (const chunk of chunks) {
      for (const tokens of sentencesOf(chunk, tagset)) {
        if (tokens.length > 1000) at(placeOf(chunk, tokens[0]), () => checkSequenceLength(tokens.length));
        const tags = tokens.map((token) => {
          const tag = token.tag ?? token.foreignTag;
          if (tag === undefined || seen.has(tag)) return tag;
          at(placeOf(chunk, token), () => checkTagCount(seen.add(validate(TagSchema, tag)).size));
          return tag;
        });
        examples.push({ forms: tokens.map(({ form }) => form), tags });
      }
    }
  }
  return examples;
}

/** A few tags that the model lacks are its errors. A file full of them is scored with the wrong model. */
export function checkTagsFit(examples: readonly Example[], tags: readonly string[]): void {
  const known = new Set(tags);
  const written = examples.flatMap((example) => example.tags).filter((tag) => tag !== undefined);
  const foreign = written.filter((tag) => !known.has(tag));
  if (foreign.length <= written.length / 2) return;
  const some = [...new Set(foreign)].slice(0, 3).join(", ");
  throw new InputError(`the file's tags (${some}) do not fit the model; choose another model or column`);
}
