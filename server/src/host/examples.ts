import { misfitMessage } from "../analysis/check-chunk.js";
import { type Chunk, placeOf, visitSentences } from "../analysis/chunk.js";
import { at, InputError } from "../errors.js";
import { inferInlineTags } from "../formats/infer-tags.js";
import { looksLikeTag } from "../formats/suffixes.js";
import { quote, Tagset } from "../formats/tagset.js";
import { checkSequenceLength, checkTagCount } from "../limits.js";
import type { Example, Model } from "../model/model.js";
import { missingSymbol } from "../model/table-model.js";
import { TagSchema } from "../model/tags.js";
import { validate } from "../validate.js";
import { chunksOf, nameOf, type Source } from "./corpus.js";

/** What the files are read for: a model to score, or training with any tags that are known beforehand. */
type Purpose = Model | { kind?: undefined; tags?: readonly string[] };

/** How often a file has a tag, and where first. */
type Uses = Map<string, { count: number; place: string; token: number }>;

/** Reads tagged files to train on or to score against. Any tag counts; the known ones help to find the column. */
export async function readExamples(sources: readonly Source[], purpose: Purpose = {}): Promise<Example[]> {
  const known = purpose.tags ?? [];
  const examples: Example[] = [];
  const seen = new Set<string>();
  for (const source of sources) {
    const chunks: Chunk[] = [];
    for await (const chunk of chunksOf(source, known.length > 0 ? new Tagset(known) : Tagset.ANY))
      chunks.push(chunk);
    if (chunks.length === 0) continue;
    const { format } = chunks[0];
    const isSuffixed = format.layout === "tok" && !format.column;
    // Without a model the whole file says what its tags are, which its first lines cannot.
    const infers = isSuffixed && purpose.kind === undefined;
    const inferred = infers
      ? at(nameOf(source), () =>
          inferInlineTags(
            chunks.map(({ text }) => text),
            format,
          ),
        )
      : [];
    const tagset = isSuffixed ? new Tagset([...known, ...(infers ? seen : []), ...inferred]) : Tagset.ANY;
    const uses: Uses = new Map();
    let read = 0;
    for (const chunk of chunks) {
      if (infers) chunk.format = { ...format, fullyTagged: false, capitalTags: false };
      visitSentences(chunk, tagset, (tokens) => {
        if (tokens.length > 1000) at(placeOf(chunk, tokens[0]), () => checkSequenceLength(tokens.length));
        const tags = tokens.map((token, index) => {
          if (purpose.kind === "table" && !purpose.knows(token.form)) {
            throw new InputError(`${placeOf(chunk, token)}: ${missingSymbol(token.form)}`);
          }
          const tag = token.tag ?? token.foreignTag;
          if (tag === undefined) return tag;
          const use = uses.get(tag);
          if (use) return (use.count++, tag);
          const place = placeOf(chunk, token);
          at(`${place}: ${quote(tag)}`, () => checkTagCount(seen.add(validate(TagSchema, tag)).size));
          uses.set(tag, { count: 1, place, token: read + index });
          return tag;
        });
        read += tokens.length;
        examples.push({ forms: tokens.map(({ form }) => form), tags });
      });
    }
    if (purpose.kind) checkTagsFit(uses, purpose);
    if (format.layout === "columns") checkForHeading(uses, known);
  }
  return examples;
}

/** A few tags that the model lacks are its errors. A file full of them is scored with the wrong model. */
function checkTagsFit(uses: Uses, { tagIndex }: Model): void {
  const foreign = [...uses.keys()].filter((tag) => !tagIndex.has(tag));
  if (tokensWith(foreign, uses) <= tokensWith([...uses.keys()], uses) / 2) return;
  throw new InputError(`${uses.get(foreign[0])!.place}: ${misfitMessage(foreign)}`);
}

/** A title or a column name that we do not know would be learnt as a tag. It shows as the one tag that is not in capitals. */
function checkForHeading(uses: Uses, known: readonly string[]): void {
  const odd = [...uses].filter(([tag]) => /\p{Ll}/u.test(tag) && !looksLikeTag(tag) && !known.includes(tag));
  if (odd.length === 0 || odd.length > uses.size - 2) return;
  if (!odd.every(([, { count, token }]) => count === 1 && token < 3)) return;
  const [[tag, { place }]] = odd;
  throw new InputError(
    `${place}: ${quote(tag)} looks like a heading and not a tag; remove the row, or name the columns token and tag`,
  );
}

function tokensWith(tags: readonly string[], uses: Uses): number {
  return tags.reduce((sum, tag) => sum + uses.get(tag)!.count, 0);
}
