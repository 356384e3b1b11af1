import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as tagsure from "../../dist/index.mjs";
import { folderWith } from "../support/workbench.mjs";

const { InputError, loadModel, tokenize, train } = tagsure;
const tagsOf = ({ tokens }) => tokens.map(({ tag }) => tag).join(" ");

test("the library exports this, and nothing else", () => {
  expect(Object.keys(tagsure).sort()).toEqual(["InputError", "loadModel", "tokenize", "train"]);
  expect(Object.keys(loadModel()).sort()).toEqual(["save", "tag", "tags"]);
});

test("it tags prose, and honours a confirmed tag", () => {
  const model = loadModel();
  expect(tagsOf(model.tag(tokenize("We can't swim.")[0]))).toBe("PRON AUX PART VERB PUNCT");
  const { tokens, logProbability, expectedLoss } = model.tag(["We", { form: "can", tag: "VERB" }, "fish"]);
  expect(tokens[1]).toEqual({
    form: "can",
    tag: "VERB",
    confirmed: true,
    posterior: 1,
    marginals: [{ tag: "VERB", probability: 1 }],
  });
  expect(tokens[2].marginals.reduce((sum, { probability }) => sum + probability, 0)).toBeCloseTo(1, 12);
  expect(expectedLoss).toBeCloseTo(1 - Math.exp(logProbability), 12);
  expect(model.tag([])).toEqual({ tokens: [], logProbability: 0, expectedLoss: 0 });
});

test("a table model of the first format gives likelihoods, and nulls where nothing is possible", () => {
  const model = loadModel("test/fixtures/table-v1.json");
  const likelihood = 0.62 * 0.6 * (0.4 * 0.4 + 0.35 * 0.5 + 0.25 * 0.5) + 0.38 * 0.5 * 0.6;
  expect(model.tag(["warm", "damp"]).logLikelihood).toBeCloseTo(Math.log(likelihood), 12);
  expect(model.tag(["warm", "damp"], { loss: "label" }).logProbability).toBeNull();
  expect(model.tag([{ form: "warm", tag: "Fog" }, "damp"])).toMatchObject({
    tokens: [{ tag: "Fog" }, { tag: null }],
    logLikelihood: null,
  });
});

test("a trained model is saved and loaded", async () => {
  const model = train([[{ form: "ba", tag: "N" }, { form: "ku", tag: "V" }, "zo"]]);
  const path = join(folderWith({}), "own.tagsure");
  await model.save(path);
  expect(loadModel(path).tag(["ku", "ba"])).toEqual(model.tag(["ku", "ba"]));
});

test("bad input is an InputError", () => {
  const model = loadModel();
  const attempts = [
    () => loadModel("missing"),
    () => model.tag("We swim"),
    () => model.tag([""]),
    () => model.tag([{ form: "dog", tag: "NUON" }]),
    () => model.tag(["dog"], { loss: "map" }),
    () => model.tag(["dog"], { lambda: 2 }),
    () => train([["untagged"]]),
  ];
  for (const attempt of attempts) expect(attempt).toThrow(InputError);
});

test("the example has a line on which the losses disagree, where the walkthrough says", () => {
  const forms = readFileSync("examples/english.tok", "utf8").split("\n")[9].split(" ");
  expect(tagsOf(loadModel().tag(forms, { loss: "label" }))).not.toBe(tagsOf(loadModel().tag(forms)));
});

test("a tagsure.json of the first format is read whole", () => {
  const tagged = execFileSync(process.execPath, ["dist/cli.js", "tag", "test/fixtures/project-v1/raw.txt"], {
    encoding: "utf8",
  });
  expect(tagged).toBe(readFileSync("test/fixtures/project-v1/gold.txt", "utf8"));
});
