import { type Batch, placeOf, visitSentences } from "../corpus/batch.js";
import { surveySuffixes } from "../corpus/inline/survey.js";
import { wordsOf } from "../corpus/sample.js";
import { cellOf, type Example } from "../corpus/sentence.js";
import { isSpanTag, marksSpans } from "../corpus/spans.js";
import { quote, TagSchema, Tagset } from "../corpus/tagset.js";
import { at, InputError } from "../errors.js";
import { checkSequenceLength, checkTagCount } from "../limits.js";
import type { Model } from "../model/model.js";
import { batchesOf, nameOf, type Source } from "../project/source.js";
import { otherTagsetMessage } from "../tagger/fit.js";
import { validate } from "../validate.js";

export interface PlacedExample extends Example {
  file: string;
  /** Of each token, from 1. */
  lines: number[];
}

/** How often a file has a tag, and where first. */
type Uses = Map<string, { count: number; place: string }>;

/**
 * Reads tagged files to score a model against, or to train on with any tags that are known beforehand. Any tag counts;
 * the known ones help to find the column. `columns` says which was taken, where a file has several.
 */
export async function readExamples(
  sources: readonly Source[],
  { model, tags: known = model?.tags ?? [] }: { model?: Model; tags?: readonly string[] },
): Promise<{ examples: PlacedExample[]; warnings: string[]; columns: string[] }> {
  const result = { examples: [] as PlacedExample[], warnings: [] as string[], columns: [] as string[] };
  const seen = new Set<string>();
  const knownTagset = known.length > 0 ? new Tagset(known) : Tagset.ANY;
  for (const source of sources) {
    const batches: Batch[] = [];
    for await (const batch of batchesOf(source, knownTagset)) batches.push(batch);
    if (batches.length === 0) continue;
    let { format } = batches[0];
    let tagset = format.suffixes ? knownTagset : Tagset.ANY;
    if (format.suffixes && !model) {
      // Without a model the whole file says what its tags are, which its first lines cannot.
      const { tags } = at(nameOf(source), () =>
        surveySuffixes(linesOf(batches), format.separator, Tagset.ANY),
      );
      [tagset, format] = [new Tagset([...known, ...seen, ...tags]), { ...format, suffixes: "well-known" }];
    }
    const uses: Uses = new Map();
    const first = result.examples.length;
    for (const batch of batches) {
      visitSentences({ ...batch, format }, tagset, (tokens) => {
        if (tokens.length > 1000) at(placeOf(batch, tokens[0]), () => checkSequenceLength(tokens.length));
        const tags = tokens.map((token) => {
          const refusal = model?.refusalOf(token.form);
          if (refusal) throw new InputError(`${placeOf(batch, token)}: ${refusal}`);
          const written = cellOf(token).tag ?? cellOf(token).foreignTag;
          if (written === undefined) return written;
          const tag = uses.has(written) || known.includes(written) ? written : written.normalize();
          const use = uses.get(tag);
          if (use) return (use.count++, tag);
          const place = placeOf(batch, token);
          at(`${place}: ${quote(tag)}`, () => checkTagCount(seen.add(validate(TagSchema, tag)).size));
          uses.set(tag, { count: 1, place });
          return tag;
        });
        result.examples.push({
          forms: tokens.map(({ form }) => form),
          tags,
          file: batch.file,
          lines: tokens.map(({ line }) => batch.line + line),
        });
      });
    }
    const own = result.examples.slice(first);
    const misfit =
      model &&
      otherTagsetMessage(
        own.flatMap(({ tags }) => tags.filter((tag) => tag !== undefined)),
        knownTagset,
      );
    if (misfit)
      throw new InputError(`${[...uses].find(([tag]) => !knownTagset.has(tag))![1].place}: ${misfit}`);
    if (!model) result.warnings.push(...likelySlips(uses, known));
    const [{ column }] = format.layers;
    const hasOthers =
      format.layout === "columns" && (format.width ?? Infinity) > 2 + Number(!!format.idColumn);
    if (hasOthers && source.options.column === undefined)
      result.columns.push(`${nameOf(source)}: the tags were read from column ${column}`);
  }
  return result;
}

function* linesOf(batches: readonly Batch[]): Generator<string[]> {
  for (const { text } of batches) for (const line of text.split(/[\r\n]+/)) yield wordsOf(line);
}

/** Training takes any tag, so it points out a rare one that is another spelling of a commoner one, or that marks no span among spans. */
function likelySlips(uses: Uses, known: readonly string[]): string[] {
  const commonest = new Map<string, string>();
  const hasSpans = marksSpans([...uses.keys()]);
  return [...uses]
    .sort(([, a], [, b]) => b.count - a.count)
    .flatMap(([tag, { count, place }]) => {
      const key = tag
        .normalize("NFKC")
        .toUpperCase()
        .replace(/(?<=\p{L})[.,]$/u, "")
        .replace(/^(.)_/, "$1-");
      const usual = commonest.get(key);
      if (usual === undefined) commonest.set(key, tag);
      if (known.includes(tag)) return [];
      if (hasSpans && count < 3 && !isSpanTag(tag))
        return [`${place}: note: ${quote(tag)} marks no span, unlike the other tags`];
      if (usual === undefined || count > Math.max(1, uses.get(usual)!.count / 20)) return [];
      return [`${place}: note: ${quote(tag)} is learnt as a tag of its own, beside ${quote(usual)}`];
    });
}
