// Changes of the tagset, played out on the English treebank.
import type { Example } from "../server/src/corpus/sentence.js";
import { countExamples } from "../server/src/model/counts/counts.js";
import { adaptData, modelOf } from "../server/src/model/make.js";
import type { Model } from "../server/src/model/model.js";
import { renamedFor } from "../server/src/project/recipe.js";
import { decode } from "../server/src/tagger/decode.js";
import { readTreebank } from "./accuracy.data.js";

/** A sentence with its UPOS tags, and the Penn tags that say which rows a split takes. */
export type Sentence = Example & { penn: readonly (string | undefined)[] };

export interface Split {
  name: string;
  from: string;
  takes(form: string, penn: string | undefined): boolean;
}

const NEW = "NEW";

export const SPLITS: Split[] = [
  { name: "`but` from CCONJ", from: "CCONJ", takes: (form) => form.toLowerCase() === "but" },
  { name: "Modals from AUX", from: "AUX", takes: (_, penn) => penn === "MD" },
  { name: "Relatives and interrogatives from PRON", from: "PRON", takes: (_, penn) => penn![0] === "W" },
  { name: "Plurals from NOUN", from: "NOUN", takes: (_, penn) => penn === "NNS" },
  { name: "Past participles from VERB", from: "VERB", takes: (_, penn) => penn === "VBN" },
];

export function readSentences(folder: string, file: string): Sentence[] {
  const penn = readTreebank(folder, file, 5);
  return readTreebank(folder, file).map((example, index) => ({ ...example, penn: penn[index].tags }));
}

/** The share of the CCONJ tokens that get the project's name for it, which with `rename` is CONJ. */
export function recallOfConjunctions(base: Model, scored: readonly Sentence[], rename: boolean): number {
  const project = { path: "", rename: rename ? { CCONJ: "CONJ" } : undefined };
  const model = renamedFor({ path: "", project, learns: false }, base);
  const name = rename ? "CONJ" : "CCONJ";
  return score(
    model,
    scored.map(({ forms, tags }) => ({ forms, tags: tags.map((tag) => (tag === "CCONJ" ? name : tag)) })),
    name,
  ).recall;
}

/**
 * Teaches the first sentences of `taught`, up to the one in which `rows` tokens have got the new tag. With `isSparse`
 * those tokens are all that is confirmed.
 */
export function scoreSplit(
  base: Model,
  { from, takes }: Split,
  taught: readonly Sentence[],
  scored: readonly Sentence[],
  rows: number,
  isSparse = false,
): { recall: number; precision: number; accuracy: number; retagged: number } {
  const retag = ({ forms, tags, penn }: Sentence): Example => ({
    forms,
    tags: tags.map((tag, token) => (tag === from && takes(forms[token], penn[token]) ? NEW : tag)),
  });
  const lessons: Example[] = [];
  let retagged = 0;
  for (const { forms, tags } of taught.map(retag)) {
    if (retagged >= rows) break;
    retagged += tags.filter((tag) => tag === NEW).length;
    const kept = tags.map((tag) => (isSparse && tag !== NEW ? undefined : tag));
    lessons.push({ forms, tags: base.layers ? kept.map((tag) => tag && `${tag}\t\t\t`) : kept });
  }
  const model = modelOf({ data: adaptData(base.data!, [NEW], [countExamples(lessons)]) });
  return { ...score(model, scored.map(retag), NEW), retagged };
}

function score(
  model: Model,
  gold: readonly Example[],
  tag: string,
): { recall: number; precision: number; accuracy: number } {
  let [tokens, right, wanted, given, both] = [0, 0, 0, 0, 0];
  for (const { forms, tags } of gold) {
    const open = { forms, tags: forms.map(() => undefined) };
    decode(model, open)
      .best({ loss: "sequence", lambda: 1 })
      .tags.forEach((joint, token) => {
        const shown = joint?.split("\t")[0];
        tokens++;
        right += Number(shown === tags[token]);
        wanted += Number(tags[token] === tag);
        given += Number(shown === tag);
        both += Number(shown === tag && tags[token] === tag);
      });
  }
  return { recall: both / wanted, precision: both / Math.max(1, given), accuracy: right / tokens };
}
