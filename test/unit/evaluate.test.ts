import { expect, test } from "vitest";
import { TableModel } from "../../server/src/model/table.js";
import { crossValidate, evaluate } from "../../server/src/tagger/evaluate.js";
import { FOUR_PATHS } from "../support/cli.js";

const OPTIONS = { loss: "sequence", lambda: 0.5 };
const near = (value) => expect.closeTo(value, 10);
const examples = (...lines) =>
  lines.map((line) => {
    const tokens = line.split(" ").map((word) => word.split("/"));
    return { forms: tokens.map(([form]) => form), tags: tokens.map(([, tag]) => tag) };
  });

// The transitions say nothing, so x is N at .875, y is V at .75, and z is V at .5625, wherever they stand.
const INDEPENDENT = new TableModel({
  states: ["N", "V"],
  symbols: ["x", "y", "z"],
  start: [0.5, 0.5],
  transition: [
    [0.5, 0.5],
    [0.5, 0.5],
  ],
  emission: [
    [0.875, 0.25, 0.4375],
    [0.125, 0.75, 0.5625],
  ],
});

test("the figures of five tokens, worked by hand", () => {
  // Suggested: N V, N V, V. The errors are y/N and z/N. The bare x and the bare sentence are not scored.
  const result = evaluate(INDEPENDENT, examples("x/N y/V", "x/N y/N", "z/N x", "y y"), OPTIONS);
  expect(result).toMatchObject({ tokens: 5, sentences: 3, accuracy: 3 / 5, sentenceAccuracy: 1 / 3 });
  expect([result.known, result.unknown, result.spanF1]).toEqual([
    { tokens: 5, accuracy: 3 / 5 },
    { tokens: 0, accuracy: null },
    undefined,
  ]);
  expect(result.tags).toEqual([
    { tag: "N", tokens: 4, precision: 1, recall: 2 / 4 },
    { tag: "V", tokens: 1, precision: 1 / 3, recall: 1 },
  ]);
  expect(result.confusion.map(({ gold, tag, tokens }) => `${gold}>${tag} ${tokens}`).sort()).toEqual([
    "N>N 2",
    "N>V 2",
    "V>V 1",
  ]);
  expect(result.calibration.error).toEqual(near((2 * 0.125 + 2 * 0.25 + 0.5625) / 5));
  expect(result.thresholds.slice(0, 5)).toEqual([
    { threshold: 0.5, flagged: 0, caught: 0 },
    { threshold: 0.6, flagged: 1 / 5, caught: 1 / 2 },
    { threshold: 0.7, flagged: 1 / 5, caught: 1 / 2 },
    { threshold: 0.8, flagged: 3 / 5, caught: 1 },
    { threshold: 0.9, flagged: 1, caught: 1 },
  ]);
  expect([0, 20, 60].map((step) => result.review[step].accuracy)).toEqual([near(0.6), near(0.8), 1]);
});

test("each loss is scored apart, on tokens, sentences and spans", () => {
  // sequence gives B-LOC I-LOC; label gives O I-LOC, whose stray I-LOC counts as a span; label-valid gives O O.
  const gold = examples("a/B-LOC b/I-LOC", "a/O b/O", "a/O b/B-PER");
  const { losses, accuracy } = evaluate(new TableModel(FOUR_PATHS), gold, { ...OPTIONS, loss: "label" });
  expect(losses).toMatchObject({
    sequence: { accuracy: 2 / 6, sentenceAccuracy: 1 / 3, spanF1: (2 * 1) / (2 + 3), impossibleSentences: 0 },
    label: { accuracy: 3 / 6, sentenceAccuracy: 0, spanF1: 0, impossibleSentences: 3 },
    "label-valid": { accuracy: 3 / 6, sentenceAccuracy: 1 / 3, spanF1: 0, impossibleSentences: 0 },
  });
  expect(accuracy).toBe(3 / 6);
});

test("a fold is scored by a model that has not seen it", () => {
  const result = crossValidate(
    examples("the/D cat/N", "the/D dog/N", "the/D owl/N", "the/D wow/ONLY"),
    4,
    OPTIONS,
  );
  expect(result).toMatchObject({ tokens: 8, known: { tokens: 4, accuracy: 1 }, unknown: { tokens: 4 } });
  expect(result.tags.find(({ tag }) => tag === "ONLY").recall).toBe(0);
});

test("a corpus without sentence breaks can be cross-validated", () => {
  const corpus = examples("the/D cat/N sleeps/V ./P ".repeat(300).trim());
  expect(crossValidate(corpus, 3, OPTIONS)).toMatchObject({ tokens: 1200, accuracy: 1 });
});
