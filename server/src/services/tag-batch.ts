import { type Batch, placeOf, visitSentences } from "../corpus/batch.js";
import { conlluColumn } from "../corpus/layouts/detect-columns.js";
import { mayHideTag } from "../corpus/layouts/suffixes.js";
import { toConllu, toTok, toTsv } from "../corpus/outputs.js";
import { Rewriter } from "../corpus/rewriter.js";
import { type Cell, cellOf, exampleOf, type Format, type Token } from "../corpus/sentence.js";
import { quote, Tagset, unknownTagMessage } from "../corpus/tagset.js";
import { InputError } from "../errors.js";
import type { Loss, LossChoice } from "../loss/losses.js";
import type { Model } from "../model/model.js";
import type { Output } from "../protocol.js";
import { decode, type DecodedSentence, impossibleMessage } from "../tagger/decode.js";

export interface TagOptions {
  loss: Loss;
  lambda: number;
  output: Output;
  /** Ignore the written tags. */
  retag?: boolean;
  /** Convert the written tags, and leave the other tokens without one. */
  confirmedOnly?: boolean;
}

export interface TaggedBatch {
  /** Bytes are UTF-8. */
  text: string | Uint8Array;
  /** `file:line: cause` for each impossible sequence. */
  warnings: string[];
  /** `file:line: cause` for the first word that may hold a tag. One such note a file is enough. */
  doubt?: string;
}

export function tagBatch(model: Model, batch: Batch, options: TagOptions): TaggedBatch {
  const { retag, confirmedOnly } = options;
  const tagset = new Tagset(model.tags);
  const output = keepsLayout(options.output, batch) ? "same" : options.output;
  const rewriter = output === "same" ? new Rewriter(batch.text) : undefined;
  const column = output === "conllu" ? conlluColumn([], tagset) : "upos";
  const isInline = batch.format.layout === "tok" && !batch.format.column;
  const warnings: string[] = [];
  let text = "";
  let doubt: string | undefined;

  visitSentences(batch, tagset, (tokens) => {
    let culprit = tokens[0];
    try {
      for (const token of tokens) {
        culprit = token;
        const cell = cellOf(token);
        if (retag) cell.tag = undefined;
        else if (cell.foreignTag !== undefined)
          throw new InputError(misfitMessage(cell, batch.format, tagset));
        const refusal = confirmedOnly ? undefined : model.refusalOf(token.form);
        if (refusal) throw new InputError(refusal);
        if (isInline && cell.start === cell.end && mayHideTag(batch.text, token, tagset)) {
          doubt ??= `${placeOf(batch, token)}: ${doubtMessage(token)}`;
        }
      }
      culprit = tokens[0];
      const example = exampleOf(tokens);
      const decoded = confirmedOnly && output !== "jsonl" ? undefined : decode(model, example);
      const { tags, impossible } = decoded?.bestTags(options) ?? { tags: example.tags, impossible: [] };
      for (const index of impossible) {
        const place = placeOf(batch, tokens[Math.min(index, tokens.length - 1)]);
        warnings.push(`${place}: impossible-sequence: ${impossibleMessage(tags, index)}`);
      }

      if (output === "jsonl") {
        text += toJsonLine(decoded!, batch.line + tokens[0].line, tokens, options);
      } else if (rewriter) {
        for (let index = 0; index < tokens.length; index++) {
          if (cellOf(tokens[index]).tag === undefined && (retag || tags[index] !== undefined))
            rewriter.write(cellOf(tokens[index]), tags[index]);
        }
      } else {
        const tagged = tokens.map(({ form }, index) => ({ form, tag: tags[index] }));
        culprit = (output === "tok" && tokens.find(({ form }) => /\s/.test(form))) || culprit;
        text +=
          output === "tok" ? toTok(tagged) : output === "tsv" ? toTsv(tagged) : toConllu(tagged, column);
      }
    } catch (error) {
      throw error instanceof InputError
        ? new InputError(`${placeOf(batch, culprit)}: ${error.message}`)
        : error;
    }
  });
  return { text: rewriter?.finish() ?? text, warnings, doubt };
}

/** CoNLL-U to CoNLL-U keeps the comments and the other columns. */
export function keepsLayout(output: Output, { format }: Pick<Batch, "format">): boolean {
  return output === "same" || (output === "conllu" && format.layout === "conllu");
}

/** Built as text, since an object for each token's marginals would cost more than decoding them. */
function toJsonLine(decoded: DecodedSentence, line: number, tokens: Token[], choice: LossChoice): string {
  const decoding = decoded.best(choice);
  const json = JSON.stringify;
  const entries = tokens.map(({ form, cells: [{ tag }] }, index) => {
    const marginals = decoded.marginals(index).map(({ tag, probability }) => `${json(tag)}:${probability}`);
    return (
      `{"form":${json(form)},"tag":${json(decoding.tags[index] ?? null)},"confirmed":${tag !== undefined},` +
      `"posterior":${decoding.posteriors[index]},"marginals":{${marginals.join(",")}}}`
    );
  });
  // JSON has no infinity, so the logarithm of an impossible sequence comes out as null.
  const { logProbability, expectedLoss } = decoding;
  const totals = json({ logProbability, logLikelihood: decoded.logLikelihood, expectedLoss });
  return `{"line":${line},"tokens":[${entries.join(",")}],${totals.slice(1)}\n`;
}

function misfitMessage(
  { foreignTag = "" }: Cell,
  { layout, column, separator }: Format,
  tagset: Tagset,
): string {
  const cause = `unknown-tag: ${unknownTagMessage(foreignTag, tagset)}`;
  const ways = `If the file's tags do not fit the model, choose another --model${column ? " or --column" : ""}, or replace them with --retag`;
  const escape = layout === "tok" && !column ? `; inside a word, write \\${separator} for ${separator}` : "";
  return `${cause}${cause.endsWith("?") ? "" : "."} ${ways}${escape}`;
}

function doubtMessage({ form }: Token): string {
  return `note: ${quote(form)} and any like it were read as words; if they carry tags, choose another --model or --separator`;
}
