import { jointOf, slotsOf } from "../../server/src/corpus/layers.js";
import { modelOf, trainData } from "../../server/src/model/make.js";
import { conllu } from "./editor.js";

/** UPOS, XPOS, FEATS and lemma. A capital after a form tells its analyses apart. */
export const WORDS = {
  la: ["DET", "", "Gender=Fem", "le"],
  le: ["DET", "", "Gender=Masc", "le"],
  on: ["PRON", "", "Person=3", "on"],
  porteN: ["NOUN", "", "Gender=Fem|Number=Sing", "porte"],
  porteV: ["VERB", "", "Number=Sing|Person=3", "porter"],
  chat: ["NOUN", "", "Gender=Masc|Number=Sing", "chat"],
  chats: ["NOUN", "", "Gender=Masc|Number=Plur", "chat"],
  ici: ["ADV", "", "_", "ici"],
};
export const EXAMPLES = ["la porteN ici", "on porteV le chat", "porteN ici", "porteV ici", "chats ici"].map(
  (line) => ({
    forms: line.split(" ").map((word) => word.replace(/[NV]$/, "")),
    tags: line.split(" ").map((word) => jointOf(WORDS[word])),
  }),
);
const CORPUS = Array(6).fill(EXAMPLES).flat();

export const toyModel = modelOf(trainData(CORPUS, { layers: ["upos", "feats", "lemma"] }));

/** CoNLL-U from rows of `form lemma UPOS FEATS MISC`, cut short where the rest is `_`. An empty row ends a sentence. */
export function rows(...lines: string[]): string {
  let id = 0;
  return conllu(
    ...lines.map((line) => {
      const [form, lemma = "_", upos = "_", feats = "_", misc = "_"] = line.split(" ");
      id = line ? id + 1 : 0;
      return line && [id, form, lemma, upos, "_", feats, "_", "_", "_", misc];
    }),
  );
}

/** What `toyModel` is trained on, as a finished treebank. */
export const TOY_TREEBANK = rows(
  ...CORPUS.flatMap(({ forms, tags }) => [
    ...tags.map(slotsOf).map(([upos, , feats, lemma], token) => `${forms[token]} ${lemma} ${upos} ${feats}`),
    "",
  ]),
);

/** CoNLL-U with `_` in these layers. */
export function without(text: string, ...layers: string[]): string {
  const columns = layers.map((layer) => ({ lemma: 2, upos: 3, xpos: 4, feats: 5 })[layer]);
  return text.replace(/^\d+\t.*/gm, (row) =>
    row
      .split("\t")
      .map((cell, column) => (columns.includes(column) ? "_" : cell))
      .join("\t"),
  );
}
