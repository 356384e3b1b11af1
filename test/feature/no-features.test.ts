// Whether `_` in FEATS is "no features" or "not done".
import fc from "fast-check";
import { expect, test } from "vitest";
import { jointOf } from "../../server/src/corpus/layers.js";
import { read } from "../../server/src/corpus/read.js";
import { tagsetOfModel } from "../../server/src/model/tagset.js";
import { editor } from "../support/editor.js";
import { rows, TOY_TREEBANK, toyModel as model, without } from "../support/layers.js";

const open = (text, options = {}) => editor(text, { model, name: "a.conllu", threshold: 0, ...options });
const labelsOf = (file) => file.hints().map(({ label }) => label);

/** The FEATS of each token as a fresh editor reads them, with `?` for an open cell. */
function featsIn(text, options) {
  const { format } = open(text, options).analysis.document;
  return read(text, format, tagsetOfModel(model))
    .sentences.flat()
    .map(({ cells }) => cells.find(({ layer }) => layer === "feats").tag ?? "?");
}

test("a finished treebank shows nothing open, and has no finding", () => {
  const file = open(TOY_TREEBANK);
  expect([file.hints(), file.marks(), file.act({ kind: "accept" }).edits]).toEqual([[], [], []]);
});

test.each([["lemma"], ["upos"], ["lemma", "upos"]].map((layers) => [layers]))(
  "nor are its features open without %s",
  (layers) => expect(featsIn(without(TOY_TREEBANK, ...layers))).not.toContain("?"),
);

test.each([
  ["UPOS alone", ["lemma", "feats"], "le Gender=Fem porte Gender=Fem|Number=Sing ici ∅"],
  ["UPOS and lemmas", ["feats"], "Gender=Fem Gender=Fem|Number=Sing ∅"],
])("a treebank with %s gets suggestions throughout", (_, layers, first) => {
  const text = without(TOY_TREEBANK, ...layers);
  expect(new Set(featsIn(text))).toEqual(new Set(["?"]));
  expect(labelsOf(open(text)).join(" ").slice(0, first.length)).toBe(first);
  expect(labelsOf(open(open(text).act({ kind: "accept" }).text))).toEqual([]);
});

test.each([[["feats"]], [["feats", "lemma"]], [["feats", "lemma", "upos"]]])(
  "features that were typed into the first rows of a treebank without %s leave the rest open",
  (layers) => {
    const typed = without(rows("la le DET Gender=Fem", ""), ...layers.slice(1));
    const [first, ...rest] = featsIn(typed + without(TOY_TREEBANK.repeat(2), ...layers));
    expect([first, new Set(rest)]).toEqual(["Gender=Fem", new Set(["?"])]);
  },
);

test("a finished treebank in which few words have features shows nothing open", () => {
  const plain = rows("ici ici ADV", "").repeat(150);
  expect(featsIn(plain + rows("on on PRON Person=3", "") + plain + plain)).not.toContain("?");
});

test("no features is marked in MISC where `_` would be read as open, and clearing takes the mark away", () => {
  const before = rows("chats chat NOUN", "$0ici ici ADV _ SpaceAfter=No");
  const { text } = open(before).act({ kind: "write", tag: jointOf(["ADV", "", "_", "ici"]) });
  expect(text).toBe(rows("chats chat NOUN", "ici ici ADV _ FeatsDone=Yes|SpaceAfter=No"));
  expect(featsIn(text)).toEqual(["?", "_"]);
  const marked = open(text.replace("2\tici", "2\t$0ici"), { layout: { layers: ["feats"] } });
  expect(marked.act({ kind: "write", tag: undefined }).text).toBe(before.replace("$0", ""));
});

test("a table writes a dash for no features", () => {
  const options = { name: "a.csv" };
  const file = open("form,upos,feats\nchats,NOUN,_\n$0ici,ADV,_\n", options);
  const { text } = file.act({ kind: "write", tag: jointOf(["ADV", "", "_", ""]) });
  expect([text, featsIn(text, options)]).toEqual(["form,upos,feats\nchats,NOUN,_\nici,ADV,-\n", ["?", "_"]]);
});

const FINISHED = [
  ["la", "le", "DET", "Gender=Fem"],
  ["porte", "porte", "NOUN", "Gender=Fem|Number=Sing"],
  ["ici", "ici", "ADV", "_"],
  ["on", "on", "PRON", "Person=3"],
  ["ici", "ici", "ADV", "_"],
  ["chats", "chat", "NOUN", "Gender=Masc|Number=Plur"],
];

/** The rule rests on these: the tokens that have features and no mark. */
const hasPlainFeatures = (text) => /=.*\t_$/m.test(text);

test("a reload reads just what was written or cleared, in any order and any layers, short of the last plain features", () => {
  const layers = fc.subarray(["upos", "feats", "lemma"], { minLength: 1 });
  const step = fc.tuple(fc.nat(FINISHED.length - 1), layers, fc.nat(3));
  const check = (lacking, steps) => {
    let text = without(
      rows(...FINISHED.flatMap((row, at) => [row.join(" "), ...(at === 2 ? [""] : [])])),
      ...lacking,
    );
    const expected = featsIn(text);
    for (const [token, layers, kind] of steps) {
      const [, lemma, upos, feats] = FINISHED[token];
      const tag = kind === 0 ? undefined : jointOf([upos, "", feats, lemma]);
      const position = { line: token + Number(token > 2), character: 2 };
      const before = text;
      text = open(text, { layout: { layers } }).act({ kind: "write", tag, position }).text;
      if (hasPlainFeatures(before) && !hasPlainFeatures(text)) return;
      if (layers.includes("feats")) expected[token] = tag ? feats : "?";
      expect(featsIn(text), text).toEqual(expected);
    }
  };
  fc.assert(fc.property(fc.subarray(["upos", "feats", "lemma"]), fc.array(step, { maxLength: 10 }), check), {
    seed: 1,
    numRuns: 300,
  });
});
