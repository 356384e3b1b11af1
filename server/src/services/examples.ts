import { type Batch, placeOf, visitSentences } from "../corpus/batch.js";
import { surveySuffixes } from "../corpus/inline/survey.js";
import { looksLikeTag } from "../corpus/known-tags.js";
import { wordsOf } from "../corpus/sample.js";
import { cellOf, type Example } from "../corpus/sentence.js";
import { quote, TagSchema, Tagset } from "../corpus/tagset.js";
import { at, InputError } from "../errors.js";
import { checkSequenceLength, checkTagCount } from "../limits.js";
import type { Model } from "../model/model.js";
import { batchesOf, nameOf, type Source } from "../project/source.js";
import { validate } from "../validate.js";
import { misfitMessage } from "./check.js";

/** What the files are read for: a model to score, or training with any tags that are known beforehand. */
type Purpose = { model?: Model; tags?: readonly string[] };

/** How often a file has a tag, and where first. */
type Uses = Map<string, { count: number; place: string; token: number }>;

/** Reads tagged files to train on or to score against. Any tag counts; the known ones help to find the column. */
export async function readExamples(
  sources: readonly Source[],
  purpose: Purpose = {},
  warn: (warning: string) => void = () => {},
): Promise<Example[]> {
  const known = purpose.model?.tags ?? purpose.tags ?? [];
  const examples: Example[] = [];
  const seen = new Set<string>();
  for (const source of sources) {
    const batches: Batch[] = [];
    for await (const batch of batchesOf(source, known.length > 0 ? new Tagset(known) : Tagset.ANY))
      batches.push(batch);
    if (batches.length === 0) continue;
    const { format } = batches[0];
    const isSuffixed = format.suffixes !== undefined;
    // Without a model the whole file says what its tags are, which its first lines cannot.
    const infers = isSuffixed && !purpose.model;
    const inferred = infers
      ? at(
          nameOf(source),
          () =>
            surveySuffixes(
              batches.flatMap(({ text }) => text.split(/[\r\n]+/).map(wordsOf)),
              format.separator,
              Tagset.ANY,
            ).tags,
        )
      : [];
    const tagset = isSuffixed ? new Tagset([...known, ...(infers ? seen : []), ...inferred]) : Tagset.ANY;
    const uses: Uses = new Map();
    let read = 0;
    for (const batch of batches) {
      if (infers) batch.format = { ...format, suffixes: "well-known" };
      visitSentences(batch, tagset, (tokens) => {
        if (tokens.length > 1000) at(placeOf(batch, tokens[0]), () => checkSequenceLength(tokens.length));
        const tags = tokens.map((token, index) => {
          const refusal = purpose.model?.refusalOf(token.form);
          if (refusal) throw new InputError(`${placeOf(batch, token)}: ${refusal}`);
          const written = cellOf(token).tag ?? cellOf(token).foreignTag;
          if (written === undefined) return written;
          const tag = uses.has(written) || known.includes(written) ? written : written.normalize();
          const use = uses.get(tag);
          if (use) return (use.count++, tag);
          const place = placeOf(batch, token);
          at(`${place}: ${quote(tag)}`, () => checkTagCount(seen.add(validate(TagSchema, tag)).size));
          uses.set(tag, { count: 1, place, token: read + index });
          return tag;
        });
        read += tokens.length;
        examples.push({ forms: tokens.map(({ form }) => form), tags });
      });
    }
    if (purpose.model) checkTagsFit(uses, purpose.model);
    if (format.layout === "columns") likelyHeadings(uses, known).forEach((warning) => warn(warning));
    if (!purpose.model) likelySlips(uses, known).forEach((warning) => warn(warning));
  }
  return examples;
}

/** A few tags that the model lacks are its errors. A file full of them is scored with the wrong model. */
function checkTagsFit(uses: Uses, { tagIndex }: Model): void {
  const foreign = [...uses.keys()].filter((tag) => !tagIndex.has(tag));
  if (tokensWith(foreign, uses) <= tokensWith([...uses.keys()], uses) / 2) return;
  throw new InputError(`${uses.get(foreign[0])!.place}: ${misfitMessage(foreign)}`);
}

/** A title or a column name that we do not know shows as a tag of the first rows alone, and the only one not in capitals. */
function likelyHeadings(uses: Uses, known: readonly string[]): string[] {
  const odd = [...uses].filter(([tag]) => /\p{Ll}/u.test(tag) && !looksLikeTag(tag) && !known.includes(tag));
  if (odd.length > uses.size - 2 || !odd.every(([, { count, token }]) => count === 1 && token < 3)) return [];
  return odd.map(
    ([tag, { place }]) =>
      `${place}: note: ${quote(tag)} is learnt as a tag; if the row is a heading, remove it`,
  );
}

/** Training takes any tag, so it points out a rare one that is another spelling of a commoner one. */
function likelySlips(uses: Uses, known: readonly string[]): string[] {
  const commonest = new Map<string, string>();
  return [...uses]
    .sort(([, a], [, b]) => b.count - a.count)
    .flatMap(([tag, { count, place }]) => {
      const key = tag
        .normalize("NFKC")
        .toUpperCase()
        .replace(/(?<=\p{L})[.,]$/u, "");
      const usual = commonest.get(key);
      if (usual === undefined) commonest.set(key, tag);
      if (usual === undefined || known.includes(tag) || count > Math.max(1, uses.get(usual)!.count / 20))
        return [];
      return [`${place}: note: ${quote(tag)} is learnt as a tag of its own, beside ${quote(usual)}`];
    });
}

function tokensWith(tags: readonly string[], uses: Uses): number {
  return tags.reduce((sum, tag) => sum + uses.get(tag)!.count, 0);
}
