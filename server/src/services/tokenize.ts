import type { Splitter } from "../corpus/prose/prose.js";
import { sentencesIn } from "../corpus/prose/tokenize.js";
import { readTreebank, type TreebankSentence } from "../corpus/prose/treebank.js";
import { Tagset } from "../corpus/tagset.js";
import { at } from "../errors.js";
import { decodeTokenizer } from "../model/tokens/file.js";
import { splitterOf } from "../model/tokens/tokenizer.js";
import type { Model } from "../model/model.js";
import { batchesOf, type Source, textOf } from "../project/source.js";
import { rawTextOf, scoreTokens, type TokenScores } from "../tagger/token-scores.js";

const splitters = new WeakMap<Uint8Array, Splitter>();

/** The model's tokeniser, if it has one. It is decoded on first use, so that tagging does not pay for it. */
export function splitterIn(model: Model, path = "the model"): Splitter | undefined {
  const section = model.data?.tokenizer;
  if (section && !splitters.has(section))
    splitters.set(section, splitterOf(at(path, () => decodeTokenizer(section))));
  return section && splitters.get(section);
}

/** The sources, with the standard input held in memory so that it can be read for its tags and again for its text. */
export async function rereadable<S extends Source>(sources: readonly S[]): Promise<S[]> {
  const held: S[] = [];
  for (const source of sources) {
    let text = source.text;
    if (source.path === "-" && text === undefined)
      for await (const piece of textOf(source)) text = (text ?? "") + piece;
    held.push({ ...source, text });
  }
  return held;
}

/** The sentences of those sources that are CoNLL-U, since no other layout records how a text was written. */
export async function readTreebanks(sources: readonly Source[]): Promise<TreebankSentence[]> {
  const parts: TreebankSentence[][] = [];
  for (const source of sources) {
    let text = "";
    for await (const batch of batchesOf(source, Tagset.ANY)) {
      if (batch.format.layout !== "conllu") break;
      text += batch.text;
    }
    parts.push(readTreebank(text));
  }
  return parts.flat();
}

/** Scores a tokeniser on the raw text of the sources, if any is CoNLL-U. */
export async function evaluateTokenizer(
  learnt: Splitter,
  sources: readonly Source[],
): Promise<TokenScores | undefined> {
  const gold = await readTreebanks(sources);
  return gold.length > 0 ? scoreTokens(gold, sentencesIn(rawTextOf(gold), learnt)) : undefined;
}
