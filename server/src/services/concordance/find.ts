// Searching and retagging a file as it streams by.
import { type Batch, placeOf, visitSentences } from "../../corpus/batch.js";
import type { Marking } from "../../corpus/marking.js";
import type { Matcher } from "../../corpus/query/match.js";
import type { Query } from "../../corpus/query/pattern.js";
import { applyEdits } from "../../corpus/read.js";
import { cellOf, type Edit } from "../../corpus/sentence.js";
import { type Tagset, unknownTagMessage } from "../../corpus/tagset.js";
import { at } from "../../errors.js";
import { type Codec, codecFor } from "../../platform/encoding.js";
import { batchesOf, nameOf, type Source } from "../../project/source.js";
import type { Tagging } from "../../tagger/findings.js";
import { type Retag, retagEdits, spanRetags } from "./retag.js";
import { SentenceMaker } from "./sentence.js";

/** An entry of `tagsure find --json`. */
export interface Hit {
  file: string;
  line: number;
  token: number;
  form: string;
  tag: string | null;
  confirmed: boolean;
  before: string;
  after: string;
}

export interface FindJob {
  matcher: Matcher;
  tagging: Tagging;
  /** The tag to give the hits, or the entity type to give the spans that they are in. Those that have it written are then left out. */
  set?: string;
}

/** The hits of each batch, with the edits that `set` asks for. */
export async function* findIn(
  source: Source,
  { matcher, tagging, set }: FindJob,
  codec?: Codec,
): AsyncGenerator<{ batch: Batch; hits: Hit[]; edits: Edit[] }> {
  const { tagset, notation } = tagging;
  const type = set !== undefined && !tagset.has(set) && notation?.types.includes(set) ? set : undefined;
  let maker: SentenceMaker | undefined;
  for await (const batch of batchesOf(source, tagset, codec)) {
    const [hits, edits]: [Hit[], Edit[]] = [[], []];
    visitSentences(batch, tagset, (tokens) => {
      const sentence = (maker ??= new SentenceMaker(batch, tagset, false)).make(tokens, batch);
      const decode = (): unknown =>
        sentence.suggestions ?? at(placeOf(batch, tokens[0]), () => sentence.decode(tokens, tagging));
      const retags: Retag[] = [];
      const markings: [number, Marking][] = [];
      for (const index of sentence.hits(matcher, decode)) {
        const [token, written] = [tokens[index], sentence.tags[index]];
        if (set !== undefined && written === set) continue;
        if (type !== undefined) {
          decode();
          const { first = 0, last = 0, type: own } = sentence.suggestions!.spans![index] ?? {};
          if (own === type && !sentence.tags.slice(index + first, index + last + 1).includes(undefined))
            continue;
          markings.push([index, { type, first, last, from: first, to: last }]);
        } else if (set !== undefined) retags.push([token, cellOf(token), set]);
        if (written === undefined) decode();
        hits.push({
          file: batch.file,
          line: sentence.lines[index],
          token: index + 1,
          form: token.form,
          tag: written ?? sentence.suggestions!.tags[index] ?? null,
          confirmed: written !== undefined,
          ...sentence.contextOf(index),
        });
      }
      if (markings.length > 0) retags.push(...spanRetags(tokens, markings, notation!));
      for (const edit of retagEdits(tokens, retags, batch, tagset)) edits.push(edit);
    });
    maker ??= new SentenceMaker(batch, tagset, false);
    yield { batch, hits, edits };
  }
}

/** The hits of each batch, with its bytes once they are retagged. */
export async function* retagIn(
  source: Source,
  job: FindJob,
): AsyncGenerator<{ hits: Hit[]; content: string | Uint8Array }> {
  const codec = at(nameOf(source), () => codecFor(source.options.encoding));
  for await (const { batch, hits, edits } of findIn(source, job, codec))
    yield { hits, content: at(batch.file, () => codec.encode(applyEdits(batch.text, edits))) };
}

/** Why a query may have found nothing. */
export function slipIn({ tags }: Query, tagset: Tagset): string | undefined {
  const unknown = tags.find((tag) => !tagset.has(tag) && !tagset.has(tag.toUpperCase()));
  return unknown && unknownTagMessage(unknown, tagset);
}
