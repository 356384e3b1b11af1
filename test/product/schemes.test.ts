import { expect, test } from "vitest";
import { tagsOf, workspace } from "../support/cli.js";

const untagged = (line) => line.replace(/\/\S+/g, "");
const tagsIn = (line) => line.match(/(?<=\/)\S+/g);

test.each([
  ["IOB2", "Ann/B-PER May/I-PER Lee/I-PER met/O Bo/B-PER"],
  ["IOB1", "Ann/I-PER Lee/I-PER Bo/B-PER met/O Cy/I-PER"],
  ["IOE2", "Ann/I-PER Lee/E-PER met/O Bo/E-PER"],
  ["IOE1", "Ann/I-PER Lee/E-PER Bo/I-PER met/O Cy/I-PER"],
  ["BIOES", "Ann/B-PER May/I-PER Lee/E-PER met/O Bo/S-PER"],
  ["BILOU", "Ann/B-PER May/I-PER Lee/L-PER met/O Bo/U-PER"],
  ["BMES", "Ann/B-PER May/M-PER Lee/E-PER met/O Bo/S-PER"],
  ["B_PER", "Ann/B_PER Lee/I_PER met/O Bo/B_PER"],
  ["PER-B", "Ann/PER-B Lee/PER-I met/O Bo/PER-B"],
])("a model trained on %s gives its tags back, and is scored by spans", (_, line) => {
  const cli = workspace({ "a.tok": `${line}\nIt/O rained/O\n`.repeat(20) });
  cli.output("train a.tok --out m");
  expect(cli.records("--model m", untagged(line)).map(tagsOf)).toEqual([tagsIn(line)]);
  expect(JSON.parse(cli.run("eval a.tok --model m --json").stdout).spanF1).toBe(1);
});

const IOB2 = "Ann/B-PER Lee/I-PER left/O Ghent/B-LOC\n".repeat(40);

test.each(["We/O saw/O Ghent/S-LOC", "We/O met/O Lee/I-PER"])(
  "the slip in %s is noted on its line, and changes no scheme",
  (slip) => {
    const cli = workspace({ "a.tok": `${IOB2}${slip}\n` });
    expect(cli.run("train a.tok --out m").stderr).toMatch(/^a\.tok:41: note: a slip in IOB2/);
    expect(cli.records("--model m", "Ann Lee left Ghent").map(tagsOf)).toEqual([
      ["B-PER", "I-PER", "O", "B-LOC"],
    ]);
  },
);

test.each([
  ["taken from the data", {}, IOB2],
  ["declared", { scheme: "IOB2" }, ""],
])("in a project of tags alone, a slip is flagged where the scheme is %s", (_, declared, before) => {
  const tags = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"];
  const cli = workspace({
    "tagsure.json": { tags, train: ["*.tok"], ...declared },
    "a.tok": `${before}We/O met/O Lee/I-PER\n`,
  });
  expect(JSON.parse(cli.run("check a.tok --json").stdout)).toContainEqual(
    expect.objectContaining({ form: "Lee", code: "impossible-sequence" }),
  );
});

test("train says which column it took, where there are several", () => {
  const { stdout, stderr } = workspace({ "a.txt": "Mira N B-PER\nwoont V O\n\n".repeat(5) }).run(
    "train a.txt --out m",
  );
  expect(stdout + stderr).toMatch(/read from column 3|--column/);
});
