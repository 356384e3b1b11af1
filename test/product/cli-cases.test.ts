// Kinds of file that other tools get wrong, as they show through the command line.
import { expect, test } from "vitest";
import { conlluRow, formsOf, FOUR_PATHS, parseLines, tagsOf, workspace } from "../support/cli.js";

const LOSSES = ["sequence", "label", "label-valid", "interpolated"];
const TINY = "the/DET cat/NOUN sleeps/VERB ./PUNCT\na/DET dog/NOUN eats/VERB ./PUNCT\n";
const pairs = ({ tokens }) => tokens.map(({ form, tag, confirmed }) => (confirmed ? `${form}=${tag}` : form));

function trained(corpus) {
  const cli = workspace();
  cli.output("train --out m", corpus);
  return cli;
}

test("an unseen word gets the tag of its place under every loss", () => {
  const cli = trained(TINY);
  for (const loss of LOSSES) {
    expect(cli.output(`tag --model m --loss ${loss}`, "the wumpet sleeps .")).toBe(
      "the/DET wumpet/NOUN sleeps/VERB ./PUNCT",
    );
  }
});

test("a line of 8,000 tokens has finite scores, and ends as it begins", () => {
  const [record] = workspace().records("", "the cat sleeps . ".repeat(2000));
  expect(
    [record.logProbability, record.expectedLoss, ...record.tokens.map(({ posterior }) => posterior)].every(
      Number.isFinite,
    ),
  ).toBe(true);
  expect(tagsOf(record).slice(-4)).toEqual(tagsOf(record).slice(0, 4));
});

test("written tags that break an entity are kept and reported once", () => {
  const cli = trained("visit/O New/B-LOC York/I-LOC today/O\nvisit/O Lisbon/B-LOC today/O\n");
  const input = "visit/O Lisbon/I-LOC today\nvisit Lisbon today\n";
  expect(cli.run("tag --model m", input)).toMatchObject({
    status: 0,
    stdout: "visit/O Lisbon/I-LOC today/O\nvisit/O Lisbon/B-LOC today/O\n",
    stderr: expect.stringMatching(/^<stdin>:1: impossible-sequence: I-LOC cannot follow O.*\n$/),
  });
  expect(JSON.parse(cli.run("check --model m --json", input).stdout)).toMatchObject([
    { line: 1, token: 2, code: "impossible-sequence" },
  ]);
});

test("the names of JavaScript's object members are ordinary words and tags", () => {
  const line = "our constructor renamed __proto__ to valueOf .";
  const cli = trained(
    "our/D constructor/__proto__ renamed/V __proto__/constructor to/P valueOf/N ./S\n".repeat(3),
  );
  expect(formsOf(cli.records("", line)[0])).toEqual(line.split(" "));
  const [record] = cli.records("--model m", line);
  expect(tagsOf(record)).toEqual(["D", "__proto__", "V", "constructor", "P", "N", "S"]);
  expect(Object.keys(record.tokens[1].marginals)).toContain("__proto__");
});

test("forms with spaces are one token each, which .tok refuses", () => {
  const cli = workspace();
  const input = conlluRow(1, "có") + conlluRow(2, "thư viện") + conlluRow(3, "12 500");
  expect(formsOf(cli.records("", input)[0])).toEqual(["có", "thư viện", "12 500"]);
  expect(formsOf(cli.records("", cli.output("tag --output tsv", input))[0])).toEqual([
    "có",
    "thư viện",
    "12 500",
  ]);
  expect(cli.refusal("tag --output tok", input)).toMatch(/^<stdin>:2: .*"thư viện" holds a space/);
});

test("ranges and empty nodes are no tokens, and stay as they are", () => {
  const rows = (i, ca, nt, go) =>
    conlluRow(1, "I", i) +
    conlluRow("2-3", "can't") +
    conlluRow(2, "ca", ca) +
    conlluRow(3, "n't", nt) +
    conlluRow("3.1", "be") +
    conlluRow(4, "go", go);
  expect(workspace().output("tag", rows())).toBe(rows("PRON", "AUX", "PART", "VERB"));
});

test.each([
  [
    "Rain\tNOUN\nfell\tVERB\n\t\nBirds\tNOUN\nsang\tVERB",
    [
      ["Rain=NOUN", "fell=VERB"],
      ["Birds=NOUN", "sang=VERB"],
    ],
  ],
  ["# 4 seed lost", [["#", "4", "seed", "lost"]]],
  [conlluRow(1, "_", "SYM") + conlluRow(2, "marks"), [["_=SYM", "marks"]]],
  ["open/ADJ  24/7/ADV and/or 5\\/8/NUM //SYM ", [["open=ADJ", "24/7=ADV", "and/or", "5/8=NUM", "/=SYM"]]],
  ["🦉 sees 𠮷 now", [["🦉", "sees", "𠮷", "now"]]],
])("%j", (input, expected) => {
  expect(workspace().records("", input).map(pairs)).toEqual(expected);
});

test("a row that starts with # is a token", () => {
  const input = "#harvest\tO\nbegins\tO\n\n#\tO\n4\tO\n";
  expect(trained(input).records("--model m", input).map(pairs)).toEqual([
    ["#harvest=O", "begins=O"],
    ["#=O", "4=O"],
  ]);
});

test("a byte-order mark and CRLF are kept, and are no part of a form or tag", () => {
  const cli = workspace();
  const input = "\uFEFFOwls/NOUN hunt/VERB\r\nMice/NOUN hide/VERB\r\n";
  expect(cli.records("", input).map(pairs)).toEqual([
    ["Owls=NOUN", "hunt=VERB"],
    ["Mice=NOUN", "hide=VERB"],
  ]);
  expect(cli.output("tag", "\uFEFFThe cat\r\nA dog\r\n")).toBe(
    "\uFEFFThe/DET cat/NOUN\r\nA/DET dog/NOUN\r\n",
  );
});

test("decomposed accents count as the composed word, and stay decomposed", () => {
  const cli = trained(`${TINY}déjà/ADV sleeps/VERB\n`);
  const [composed, decomposed] = cli.records("--model m", "déjà sleeps\nde\u0301ja\u0300 sleeps\n");
  expect(decomposed.tokens[0].marginals).toEqual(composed.tokens[0].marginals);
  expect(cli.output("tag --model m", "de\u0301ja\u0300 sleeps")).toBe("de\u0301ja\u0300/ADV sleeps/VERB");
});

test("the losses part ways, and an impossible sequence is never written silently", () => {
  const cli = workspace({ m: FOUR_PATHS });
  expect(cli.output("tag --model m", "a b")).toBe("a/B-LOC b/I-LOC");
  expect(cli.output("tag --model m --loss label-valid", "a b")).toBe("a/O b/O");
  expect(cli.run("tag --model m --loss label", "a b")).toMatchObject({
    stdout: "a/O b/I-LOC",
    stderr: expect.stringContaining("<stdin>:1: impossible-sequence"),
  });
  expect(
    parseLines(cli.run("tag --model m --loss label --output jsonl", "a b").stdout)[0].logProbability,
  ).toBeNull();
});

test("a slip gets a fix, and a file in another tagset gets one message", () => {
  const cli = workspace({ "penn.tok": "The/DT owl/NN hunts/VBZ ./.\nMice/NNS hide/VBP ./.\n" });
  const slips = JSON.parse(cli.run("check --json", "the dog/NUON barks\nthe dog/noun barks\n").stdout);
  expect(slips.map(({ form, code, tag, suggestion }) => [form, code, tag, suggestion])).toEqual([
    ["dog", "unknown-tag", "NUON", "NOUN"],
    ["dog", "unknown-tag", "noun", "NOUN"],
  ]);
  expect(cli.refusal("tag", "a dog/NUON")).toContain("did you mean NOUN?");
  for (const command of ["tag", "eval"])
    expect(cli.refusal(`${command} penn.tok`)).toMatch(/^penn.tok:1: .*do not fit the model.*\n$/);
  expect(cli.run("check penn.tok")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^penn.tok:1: unknown-tag: .*\n$/),
    stderr: expect.stringMatching(/^penn.tok:1: .*do not fit the model.*\n$/),
  });
  expect(cli.output("tag --retag penn.tok")).toMatch(/^The\/DET owl\/[A-Z]+ hunts\/[A-Z]+ \.\/PUNCT\n/);
});

test.each([
  ["no digits", TINY],
  ["no rare words", TINY.repeat(20)],
  ["one sentence", TINY.split("\n")[0]],
])("a corpus with %s trains and tags", (_, corpus) => {
  expect(trained(corpus).output("tag --model m", "the 42 sleeps .")).toBe(
    "the/DET 42/NOUN sleeps/VERB ./PUNCT",
  );
});

test("curly quotes and entities get the tags of the plain spelling", () => {
  const records = workspace().records("", "I ca n't\nI ca n’t\nI ca n&apos;t\n");
  expect(records.map(tagsOf)).toEqual(Array(3).fill(["PRON", "AUX", "PART"]));
  expect(records.map((record) => formsOf(record)[2])).toEqual(["n't", "n’t", "n&apos;t"]);
});
