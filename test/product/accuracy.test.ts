import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { SHARED, treebank, workspace } from "../support/cli.js";

const TEST_SET = treebank("en_ewt-ud-test.conllu");
const evaluation = (...flags) => JSON.parse(workspace().output(["eval", TEST_SET, "--json", ...flags]));

describe.skipIf(!existsSync(SHARED))("the bundled models on the English EWT test set", () => {
  test("en-upos is accurate and calibrated, and its least sure tenth holds most errors", () => {
    const { accuracy, calibration, review } = evaluation();
    expect(accuracy).toBeGreaterThanOrEqual(0.961);
    expect(calibration.error).toBeLessThanOrEqual(0.01);
    expect(review.find(({ reviewed }) => reviewed === 0.1).caught).toBeGreaterThanOrEqual(0.74);
  });

  test("en-xpos is accurate and calibrated", () => {
    const { accuracy, calibration } = evaluation("--model", "en-xpos", "--column", "xpos");
    expect(accuracy).toBeGreaterThanOrEqual(0.953);
    expect(calibration.error).toBeLessThanOrEqual(0.01);
  });

  test("en-upos loses at most half a point without sentence breaks", () => {
    const rows = readFileSync(TEST_SET, "utf8")
      .split("\n")
      .filter((line) => /^\d+\t/.test(line))
      .map((line) => line.split("\t"));
    const cli = workspace({ "all.tsv": rows.map((row) => `${row[1]}\t${row[3]}\n`).join("") });
    const { accuracy, sentences, tokens } = JSON.parse(cli.output(["eval", "all.tsv", "--json"]));
    expect([sentences, tokens]).toEqual([1, rows.length]);
    expect(accuracy).toBeGreaterThanOrEqual(evaluation().accuracy - 0.005);
  });
});

test.skipIf(!existsSync(SHARED)).each([
  ["en", "en_ewt", { upos: 0.955, xpos: 0.948, feats: 0.9543, lemma: 0.9711 }],
  ["fr", "fr_sequoia", { upos: 0.9803, feats: 0.9701, lemma: 0.9882 }],
])("%s is accurate and calibrated in every layer", (model, name, least) => {
  const command = ["eval", treebank(`${name}-ud-test.conllu`), "--json", "--model", model];
  const { layers } = JSON.parse(workspace().output(command));
  for (const [layer, accuracy] of Object.entries(least)) {
    expect(layers[layer].accuracy, layer).toBeGreaterThanOrEqual(accuracy);
    expect(layers[layer].calibration.error, layer).toBeLessThanOrEqual(0.01);
  }
});
