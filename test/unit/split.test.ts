// A new tag that takes a part of an old one.
import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readSentences, recallOfConjunctions, scoreSplit, SPLITS } from "../../bench/tagset.cases.js";
import { countExamples, taggedTokens } from "../../server/src/model/counts/counts.js";
import { adaptData, modelOf } from "../../server/src/model/make.js";
import { decode } from "../../server/src/tagger/decode.js";
import { english, trainedOn } from "../support/editor.js";
import { SHARED, treebank } from "../support/shared-data.mjs";

const sentence = (text) => {
  const parts = text.split(" ").map((token) => token.split("/"));
  return { forms: parts.map(([form]) => form), tags: parts.map(([, tag]) => tag) };
};
const taught = (base, tags, ...lines) =>
  modelOf({ data: adaptData(base.data, tags, [countExamples(lines.map(sentence))]) });
const tagsOf = (model, text) =>
  decode(model, sentence(text)).best({ loss: "sequence", lambda: 1 }).tags.join(" ");

test("three rows move a common word to the new tag, and no other word", () => {
  const lines = ["It is small but/CONTR good", "We tried , but/CONTR it broke", "Cheap but/CONTR slow"];
  const model = taught(english, ["CONTR"], ...lines);
  expect(tagsOf(model, "He came and went but she reads or writes")).toBe(
    "PRON VERB CCONJ VERB CONTR PRON VERB CCONJ VERB",
  );
  expect(taggedTokens(model.data.counts)).toBe(taggedTokens(english.data.counts) + 6);
  // The hover tells the training data's counts from the user's.
  expect(model.countsOf("but")).toEqual(new Map([...english.countsOf("but"), ["CONTR", 6]]));
});

test("a word keeps its other tags, and two new tags can share an old one", () => {
  const lines = ["a film that/REL is good", "a dog that/REL barks", "I like that/DEM .", "That/DEM is true"];
  const model = taught(english, ["REL", "DEM"], ...lines, ...lines, ...lines);
  expect(tagsOf(model, "I think that she wrote a song that sells")).toBe(
    "PRON VERB SCONJ PRON VERB DET NOUN REL VERB",
  );
  expect(tagsOf(model, "That is nice .")).toBe("DEM AUX ADJ PUNCT");
});

test("a tag that is only ever added does not spread by endings", () => {
  const animals = "cat rat bat goat ant rabbit parrot elephant".split(" ");
  const model = taught(english, ["ANIMAL"], ...animals.map((word) => `I saw the ${word}/ANIMAL`));
  expect(tagsOf(model, "I saw the cat in the boat")).toBe("PRON VERB DET ANIMAL ADP DET NOUN");
});

test("an entity type is split from another, and never from O", () => {
  const base = trainedOn(...Array(30).fill("we/O like/O Red/B-ORG Star/I-ORG of/O old/O"));
  const lines = ["they like Red/B-TEAM Star/I-TEAM", "Sons/B-TEAM of/I-TEAM Ben/I-TEAM"];
  const model = taught(base, ["B-TEAM", "I-TEAM"], ...lines, ...lines);
  expect(tagsOf(model, "we like Red Star of old")).toBe("O O B-TEAM I-TEAM O O");
});

describe.skipIf(!existsSync(SHARED))("on the English EWT test set", () => {
  const read = (part) => readSentences(treebank(""), `en_ewt-ud-${part}.conllu`);

  test("a renamed CCONJ is suggested as often as before, without a lesson", () => {
    const scored = read("test");
    const recall = recallOfConjunctions(english, scored, true);
    expect(recall).toBe(recallOfConjunctions(english, scored, false));
    expect(recall).toBeGreaterThan(0.98);
  });

  test.each(SPLITS.slice(0, 4))("$name is learnt from 100 rows", (split) => {
    const { recall, precision } = scoreSplit(english, split, read("dev"), read("test"), 100);
    expect(Math.min(recall, precision)).toBeGreaterThan(0.85);
  });
});
