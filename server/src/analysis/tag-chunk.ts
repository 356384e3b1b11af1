import { InputError } from "../errors.js";
import { toConllu, toTok, toTsv } from "../formats/convert.js";
import { detectFormat } from "../formats/detect.js";
import type { Token } from "../formats/sentence.js";
import { Tagset, unknownTagMessage } from "../formats/tagset.js";
import type { Loss } from "../hmm/decoders.js";
import type { Output } from "../protocol.js";
import { type Decoding, impossibleMessage, type Tagger } from "../tagger/tagger.js";
import { type Chunk, placeOf, sentencesOf } from "./chunk.js";

export interface TagOptions {
  loss: Loss;
  lambda: number;
  output: Output;
  /** Ignore the written tags. */
  retag?: boolean;
  /** Convert the written tags, and leave the other tokens without one. */
  confirmedOnly?: boolean;
}

export interface TaggedChunk {
  text: string;
  /** `file:line: cause` for each impossible sequence. */
  warnings: string[];
}

export function tagChunk(tagger: Tagger, chunk: Chunk, options: TagOptions): TaggedChunk {
  const { loss, lambda, retag, confirmedOnly } = options;
  const { model } = tagger;
  const tagset = new Tagset(model.tags);
  const output = keepsLayout(options.output, chunk) ? "same" : options.output;
  const column = detectFormat("", "", { layout: "conllu" }, tagset).column === 4 ? "upos" : "xpos";
  const warnings: string[] = [];
  let text = "";
  let copied = 0;

  for (const tokens of sentencesOf(chunk, tagset)) {
    let culprit = tokens[0];
    try {
      for (const token of tokens) {
        if (retag) token.tag = undefined;
        const isForeign = token.foreignTag !== undefined && !retag;
        if (isForeign || (model.kind === "table" && !model.knows(token.form))) {
          culprit = token;
          if (!isForeign) break;
          const cause = unknownTagMessage(token.foreignTag!, tagset);
          throw new InputError(`${cause} (if the file's tags do not fit the model, use --model or --retag)`);
        }
      }
      const sequence = tagger.sequenceOf(tokens);
      const decoding = output === "jsonl" ? tagger.load(sequence).decode(loss, lambda) : undefined;
      const { tags, impossible } =
        decoding ??
        (confirmedOnly
          ? { tags: tokens.map(({ tag }) => tag), impossible: [] }
          : tagger.tagsOnly(sequence, loss, lambda));
      for (const index of impossible) {
        const place = placeOf(chunk, tokens[Math.min(index, tokens.length - 1)]);
        warnings.push(`${place}: impossible-sequence: ${impossibleMessage(tags, index)}`);
      }

      if (decoding) {
        text += toJsonLine(tagger, chunk.line + tokens[0].line, tokens, decoding);
      } else if (output === "same") {
        for (let index = 0; index < tokens.length; index++) {
          const token = tokens[index];
          if (token.tag !== undefined || tags[index] === undefined) continue;
          text += chunk.text.slice(copied, token.slotStart) + token.prefix + tags[index];
          copied = token.slotEnd;
        }
      } else {
        const tagged = tokens.map(({ form }, index) => ({ form, tag: tags[index] }));
        text +=
          output === "tok" ? toTok(tagged) : output === "tsv" ? toTsv(tagged) : toConllu(tagged, column);
      }
    } catch (error) {
      throw error instanceof InputError
        ? new InputError(`${placeOf(chunk, culprit)}: ${error.message}`)
        : error;
    }
  }
  return { text: output === "same" ? text + chunk.text.slice(copied) : text, warnings };
}

/** CoNLL-U to CoNLL-U keeps the comments and the other columns. */
export function keepsLayout(output: Output, { format }: Pick<Chunk, "format">): boolean {
  return output === "same" || (output === "conllu" && format.layout === "conllu");
}

/** JSON has no infinity, so the logarithm of an impossible sequence comes out as null. */
function toJsonLine(tagger: Tagger, line: number, tokens: Token[], decoding: Decoding): string {
  const record = {
    line,
    tokens: tokens.map(({ form, tag }, index) => ({
      form,
      tag: decoding.tags[index] ?? null,
      confirmed: tag !== undefined,
      posterior: decoding.posteriors[index],
      marginals: Object.fromEntries(
        tagger.marginals(index).map(({ tag, probability }) => [tag, probability]),
      ),
    })),
    logProbability: decoding.logProbability,
    logLikelihood: tagger.logLikelihood(),
    expectedLoss: decoding.expectedLoss,
  };
  return `${JSON.stringify(record)}\n`;
}
