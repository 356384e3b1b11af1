import { expect, test } from "vitest";
import { conllu, editor, fourPaths, trainedOn } from "../support/editor.js";

const entities = trainedOn("visit/O Lisbon/B-LOC today/O", "we/O left/O New/B-LOC York/I-LOC today/O");

test("an uncertain suggestion names its rivals, with a fix for each", () => {
  const { diagnostics, fixes } = editor("x/O $0x", { model: fourPaths, byToken: true });
  expect(diagnostics()).toMatchObject([
    {
      code: "low-posterior",
      severity: 3,
      message: "O (42%) is uncertain; it may be B-ORG (33%) or B-PER (25%)",
    },
  ]);
  expect(fixes()).toEqual({
    "Confirm O (42%)": "x/O x/O",
    "Confirm B-ORG (33%)": "x/O x/B-ORG",
    "Confirm B-PER (25%)": "x/O x/B-PER",
  });
});

test("the threshold decides what is uncertain", () => {
  expect(editor("x/O x", { model: fourPaths, byToken: true, threshold: 0.41 }).marks()).toEqual([]);
  expect(editor("x/O x", { model: fourPaths, byToken: true, threshold: 0.42 }).marks()).toEqual([
    "low-posterior x",
  ]);
});

test("label decoding is flagged where it is impossible", () => {
  const options = { model: fourPaths, byToken: true, threshold: 0 };
  expect(editor("x x", options).marks()).toEqual([]);
  expect(editor("x x", { ...options, loss: "label" }).diagnostics()).toMatchObject([
    {
      code: "impossible-sequence",
      message: expect.stringContaining("I-LOC cannot follow O"),
      range: { start: { character: 2 } },
    },
  ]);
});

test("written tags that conflict get one diagnostic, and everything else is still tagged", () => {
  const { marks, shown } = editor("visit/O Lisbon/I-LOC today\nvisit Lisbon", {
    model: entities,
    threshold: 0,
  });
  expect(marks()).toEqual(["impossible-sequence Lisbon/I-LOC"]);
  expect(shown()).toBe("visit/O Lisbon/I-LOC today\nvisit Lisbon{/B-LOC}");
});

test("a table model reports a symbol that it lacks, and a sentence with no path", () => {
  const { diagnostics, shown } = editor("x y\nx/I-LOC x\nx/O x", {
    model: fourPaths,
    byToken: true,
    threshold: 0,
  });
  expect(diagnostics().map(({ message }) => message)).toEqual([
    expect.stringContaining('no symbol "y"'),
    expect.stringContaining("I-LOC cannot start"),
  ]);
  expect(shown()).toBe("x y\nx/I-LOC x\nx/O x{/O}");
});

test("a written tag that the model doubts is a warning with a fix", () => {
  const { diagnostics, fixes } = editor("We/PRON saw/VERB $0the/VERB dog/NOUN");
  expect(diagnostics()).toMatchObject([{ code: "unlikely-tag", severity: 2 }]);
  expect(Object.values(fixes())).toEqual([
    "We/PRON saw/VERB the/DET dog/NOUN",
    "We/PRON saw/VERB the dog/NOUN",
    ["untitled:a.tok", "the\tVERB\tWe saw «the» dog"],
  ]);
  expect(editor("We/PRON saw/VERB the/VERB dog/NOUN", { auditThreshold: 0 }).marks()).toEqual([]);
});

test.each(["NUON", "noun"])("the slip dog/%s is an unknown tag with a fix", (slip) => {
  const { marks, fixes } = editor(`the/DET $0dog/${slip}`);
  expect(marks()).toEqual([`unknown-tag dog/${slip}`]);
  expect(fixes()).toMatchObject({
    "Change to NOUN": "the/DET dog/NOUN",
    "Read it as part of the word": `the/DET dog\\/${slip}`,
    [`Add the tag ${slip} to tagsure.json`]: ["untitled:a.tok", slip],
  });
});

test("a file of another tagset gets one diagnostic, not one a token", () => {
  const { diagnostics } = editor("The/DT dog/NN barks/VBZ ./.\n".repeat(50));
  expect(diagnostics()).toMatchObject([
    { code: "unknown-tag", message: expect.stringContaining("do not fit the model") },
  ]);
});

test("a malformed line is reported, and the rest of the file works", () => {
  const { marks, hints } = editor(conllu(["1", "We"], "2 swim", "", ["1", "They"], ["2", "ran"]), {
    threshold: 0,
  });
  expect(marks()).toEqual(["format 2 swim"]);
  expect(hints().map(({ position }) => position.line)).toEqual([0, 3, 4]);
});

test("text that was decoded wrongly is reported before it is saved", () => {
  expect(editor("un caf\uFFFD noir", { threshold: 0 }).marks()).toEqual(["format \uFFFD"]);
});

test("of more than 500, those nearest to the view are listed and the rest are counted", () => {
  const lines = Array(2000).fill("x/O x").with(1500, "$0x/O x");
  const found = editor(lines.join("\n"), { model: fourPaths, byToken: true }).diagnostics();
  expect([found.length, found[0].range.start.line, found.at(-1).range.start.line]).toEqual([500, 1250, 1749]);
  expect(found[0].message).toContain("1500 more");
});

test("a line of prose can be split into tokens, and a tokenised or tagged one is left alone", () => {
  const title = "Split this line into tokens";
  expect(editor("We swim .\r\nI don't$0 know, sorry. Ask Ana.\r\n").fixes()[title]).toBe(
    "We swim .\r\nI do n't know , sorry .\r\nAsk Ana .\r\n",
  );
  expect(editor("I do$0 n't know .").fixes()).not.toHaveProperty(title);
  expect(editor("I/PRON don't$0 know, sorry.").fixes()).not.toHaveProperty(title);
});
