// The audit under both fronts: what it leaves out, what it compares, and the tags that are intended.
import { readFileSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { workspace } from "../support/cli.js";
import { conllu } from "../support/editor.js";
import { at, span } from "../support/lsp.mjs";
import { project } from "../support/project.mjs";

const state = (tag) => `We/PRON think/VERB that/SCONJ the/DET State/${tag} should/AUX pay/VERB ./PUNCT\n`;
const SLIP = "They/PRON all/DET saw/VERB the/DET big/ADJ table/AUX in/ADP the/DET hall/NOUN ./PUNCT\n";
const SPLIT = {
  "tagsure.json": { train: ["*.tok"] },
  "a.tok": state("NOUN").repeat(2),
  "b.tok": `Hello .\n${state("PROPN")}`,
};
const checked = (cli, names, input?) => JSON.parse(cli.run(`check --json ${names}`.trim(), input).stdout);
const places = (cli, names) => checked(cli, names).map(({ file, line }) => `${file}:${line}`);
const warnings = (file) => file.diagnostics()?.filter(({ severity }) => severity === 2);
const linesOf = (file) => warnings(file)?.map(({ range }) => range.start.line + 1);

async function intend(server, file, position) {
  const actions = await file.ask("textDocument/codeAction", {
    range: span(position),
    context: { diagnostics: [] },
  });
  const { command } = actions.find(({ title }) => title.includes("as intended"));
  await server.connection.sendRequest("workspace/executeCommand", command);
}

describe.each(["en-upos", "en"])("under %s", (model) => {
  test("a token that is marked as a typo, or as part of a word, is not judged", () => {
    const sentence = (feats, deprel) =>
      conllu(
        [1, "Go", "_", "VERB"],
        [2, "to", "_", "ADP"],
        [3, "school", "_", "X", "_", "_", 2, deprel],
        [4, "with", "_", "ADP"],
        [5, "the", "_", "VERB", "_", feats],
        "",
      );
    const cli = workspace({
      "plain.conllu": sentence("_", "dep"),
      "marked.conllu": sentence("Typo=Yes", "goeswith"),
    });
    const forms = (name) => checked(cli, `${name} --model ${model} --layers upos`).map(({ form }) => form);
    expect(forms("plain.conllu")).toEqual(expect.arrayContaining(["school", "the"]));
    expect(forms("marked.conllu").filter((form) => /school|the/.test(form))).toEqual([]);
  });
});

test("a finding has its context and the corpus's counts, on one line, from a pipe too", () => {
  const text = `${SLIP}A/DET Table/NOUN\nthe/DET table/NOUN \x1b[2J\n`;
  const cli = workspace({ "a.tok": text });
  const counts = [
    { tag: "NOUN", count: 2 },
    { tag: "AUX", count: 1 },
  ];
  const finding = { form: "table", before: "all saw the big", after: "in the hall .", counts };
  expect(checked(cli, "a.tok")[0]).toMatchObject(finding);
  expect(checked(cli, "", text)[0]).toMatchObject(finding);
  expect(cli.run("check a.tok").stdout).toMatch(
    /^a\.tok:1: unlikely-tag: "table": AUX is unlikely here .* · all saw the big «table» in the hall \. · in this file: NOUN 2, AUX 1\n/,
  );
  expect(cli.run("check", "the/AUX \x1b[2J").stdout).toContain("«the» \uFFFD[2J");
});

test("check, Review and Problems agree on words that are tagged two ways, whichever files are open", async () => {
  const { cli, open, suspects, uriOf } = await project(
    SPLIT,
    {},
    { textDocument: { publishDiagnostics: { relatedInformation: true } } },
  );
  expect(checked(cli, "b.tok")).toMatchObject([
    { line: 2, suggestion: "NOUN", elsewhere: { file: "a.tok", line: 1, tag: "NOUN", count: 2 } },
  ]);
  expect(places(cli, "a.tok b.tok")).toEqual(["b.tok:2"]);
  expect(await suspects("a.tok", "b.tok")).toEqual(["b.tok:2"]);

  const b = open("b.tok");
  await expect.poll(() => linesOf(b)).toEqual([2]);
  const [{ message, relatedInformation }] = warnings(b);
  expect(message).toMatch(/NOUN 2 times to 1, first at a\.tok:1 .* in the corpus: NOUN 2, PROPN 1$/);
  expect(cli.run("check b.tok").stdout).toContain(message);
  expect(relatedInformation).toMatchObject([{ location: { uri: uriOf("a.tok"), range: span(at(0)) } }]);

  const a = open("a.tok");
  a.edit(span(at(0)), "Hello .\n");
  await expect.poll(() => warnings(b)[0].message).toContain("a.tok:2");
  a.edit(span(at(0)), state("PROPN").repeat(2));
  await expect.poll(() => [linesOf(a), linesOf(b)]).toEqual([[4, 5], []]);
  expect(await suspects()).toEqual(["a.tok:4", "a.tok:5"]);
});

test("the comparison needs no model that learns", () => {
  const table = { format: "tagsure-table", version: 1, states: ["A", "B"], symbols: ["x", "y"] };
  const even = [0.5, 0.5];
  const cli = workspace({
    "tagsure.json": { model: "t.json", train: ["*.tok"] },
    "t.json": { ...table, start: even, transition: [even, even], emission: [even, even] },
    "a.tok": "x/A y/A\n",
    "b.tok": "x/A y/B\n",
  });
  expect(checked(cli, "a.tok b.tok").map(({ code, file, form }) => [code, file, form])).toEqual([
    ["inconsistent-tag", "a.tok", "y"],
    ["inconsistent-tag", "b.tok", "y"],
  ]);
  expect(cli.output("check a.tok b.tok --threshold 0")).toBe("");
});

test("what the corpus and the model both doubt is listed first, and JSON stays in order of probability", () => {
  const cli = workspace({
    "a.tok": SLIP + ["SCONJ", "SCONJ", "ADP"].map((tag) => state("NOUN").replace("SCONJ", tag)).join(""),
  });
  expect(
    cli
      .run("check a.tok")
      .stdout.match(/^a\.tok:\d/gm)
      .slice(0, 2),
  ).toEqual(["a.tok:4", "a.tok:1"]);
  expect(places(cli, "a.tok").slice(0, 2)).toEqual(["a.tok:1", "a.tok:4"]);
});

test("annotators are not compared with each other, and nor are exports", () => {
  const apart = { ...SPLIT["tagsure.json"], annotators: { first: "a.tok", second: "b.tok" } };
  for (const settings of [apart, { ...SPLIT["tagsure.json"], exports: ["a.tok"] }])
    expect(workspace({ ...SPLIT, "tagsure.json": settings }).output("check a.tok b.tok")).toBe("");
});

test("a conflict between files that `train` does not list is only noted", () => {
  expect(workspace({ ...SPLIT, "tagsure.json": {} }).run("check a.tok b.tok")).toMatchObject({
    status: 0,
    stdout: "",
    stderr: expect.stringMatching(/^a\.tok:1: note: b\.tok:2 tags the same words differently; .*"train"/),
  });
});

describe("a tag that is marked as intended", () => {
  test("is no finding in any front, until it or its context changes", async () => {
    const { cli, open, server, suspects } = await project({ "a.tok": SLIP });
    const file = open("a.tok");
    await expect.poll(() => linesOf(file)).toEqual([1]);
    await intend(server, file, at(0, SLIP.indexOf("table")));
    await expect.poll(() => linesOf(file)).toEqual([]);
    expect(await suspects("a.tok")).toEqual([]);
    expect(cli.read("tagsure.intended")).toMatch(/^#.*\ntable\tAUX\tthe big «table» in the\n$/);
    expect(cli.read("a.tok")).toBe(SLIP);

    cli.write("moved/b.tok", `Hello/INTJ\n\n${SLIP.replace("They", "We").replace("hall", "house")}`);
    expect(cli.output("check a.tok moved/b.tok")).toBe("");
    for (const changed of [SLIP.replace("big", "old"), SLIP.replace("AUX", "DET")])
      expect(cli.run("check", changed).status).toBe(1);

    cli.write("tagsure.intended", "");
    await expect.poll(() => linesOf(file)).toEqual([1]);
  });

  test("settles both sides of a tie", async () => {
    const { cli, open, server } = await project({ "a.tok": state("NOUN") + state("PROPN") });
    const file = open("a.tok");
    await expect.poll(() => linesOf(file)).toEqual([1, 2]);
    await intend(server, file, at(0, state("").indexOf("State")));
    await expect.poll(() => linesOf(file)).toEqual([]);
    expect(cli.output("check a.tok")).toBe("");
  });

  test("can be all of check's, but for a file of another tagset", () => {
    const cli = workspace({ ...SPLIT, "c.tok": SLIP, "penn/d.tok": "We/PRP ran/VBD far/RB ./.\n".repeat(5) });
    expect(cli.run("check b.tok c.tok --intend")).toMatchObject({
      status: 0,
      stderr: "tagsure.intended: marked 2 findings as intended\n",
    });
    expect(cli.output("check a.tok b.tok c.tok")).toBe("");
    expect(cli.run("check penn/d.tok --intend").status).toBe(1);
    expect(cli.run("check penn/d.tok").status).toBe(1);
  });

  test("is read from the first version of the file, and under the tag's new name", () => {
    const cli = workspace({
      "tagsure.json": { rename: { AUX: "V" } },
      "tagsure.intended": readFileSync("test/fixtures/marks-v1.intended"),
    });
    expect(cli.output("check", SLIP.replace("AUX", "V"))).toBe("");
  });

  test("is not lost to a broken file, which both fronts name", async () => {
    const { cli, open, server } = await project({
      "tagsure.json": {},
      "a.tok": SLIP + SLIP.replace("table", "chair"),
    });
    const file = open("a.tok");
    await intend(server, file, at(0, SLIP.indexOf("table")));
    const broken = `${cli.read("tagsure.intended")}<<<<<<< HEAD\n`;
    cli.write("tagsure.intended", broken);
    expect(cli.refusal("check a.tok")).toContain(
      "tagsure.intended: line 3: expected a form, a tag and a context",
    );
    await expect.poll(server.notices).toEqual([expect.stringMatching(/line 3.*last good version/)]);
    await intend(server, file, at(1, SLIP.indexOf("table")));
    expect([cli.read("tagsure.intended"), linesOf(file)]).toEqual([broken, [2]]);
  });

  test("is not written through a link in a workspace that is not trusted", async () => {
    const { cli, open, server, pathOf } = await project({ "a.tok": SLIP, other: "" }, { isTrusted: false });
    symlinkSync(pathOf("other"), pathOf("tagsure.intended"));
    await intend(server, open("a.tok"), at(0, SLIP.indexOf("table")));
    await expect.poll(server.messages).toEqual([expect.stringContaining("this is a link")]);
    expect(cli.read("other")).toBe("");
  });
});
