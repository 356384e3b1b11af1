// A merged file in the editor.
import { cpSync, rmSync } from "node:fs";
import { TextDocument } from "vscode-languageserver-textdocument";
import { expect, test } from "vitest";
import { at, span } from "../support/lsp.mjs";
import { project } from "../support/project.mjs";

// The model is sure of "the", and unsure of "glarps", which nobody has tagged.
const FIRST = "We/PRON saw/VERB the/DET duck/NOUN ./PUNCT\nglarps\nTime/NOUN flies/VERB ./PUNCT\n";
const SECOND = "We/PRON saw/VERB the/PRON duck/NOUN ./PUNCT\nglarps\nTime/VERB flies/NOUN .\n";

/** Merges two annotators' texts as the editor does, and opens the result. */
async function merged(first = FIRST, second = SECOND, { ending = "tok", settings = {}, more = {} } = {}) {
  const names = [`first/a.${ending}`, `second/a.${ending}`];
  const annotators = { first: "first", second: "second" };
  const all = await project(
    { "tagsure.json": { annotators, ...more }, [names[0]]: first, [names[1]]: second },
    settings,
  );
  await all.ask("merge", { uris: names.map(all.uriOf), out: all.pathOf(`m.${ending}`) });
  const file = all.open(`m.${ending}`);
  return {
    ...all,
    file,
    /** The tokens that Next Uncertain Token visits, once round. */
    async stops() {
      const found = [];
      for (let position = at(file.copy.lineCount); ; position = found.at(-1).range.start) {
        const next = await file.ask("tagsure/find", { position, target: "next" });
        if (!next || (found.length > 0 && JSON.stringify(next.range) === JSON.stringify(found[0].range)))
          return found;
        found.push(next);
      }
    },
    hoverAt: async (position) => (await file.ask("textDocument/hover", { position }))?.contents.value,
    async after(action) {
      const { edits } = await file.ask("tagsure/propose", { action });
      return TextDocument.applyEdits(file.copy, edits);
    },
  };
}

const votesOn = ({ form, choices }) =>
  [
    form,
    ...choices
      .filter(({ by }) => by)
      .map(({ tag, by }) => `${by}:${tag}`)
      .sort(),
  ].join(" ");
const VOTES = [
  "the first:DET second:PRON",
  "Time first:NOUN second:VERB",
  "flies first:VERB second:NOUN",
  ". first:PUNCT",
];

test("the keys visit exactly the disputed tokens, and each shows who chose what", async () => {
  const { file, stops, hoverAt, after, cli, pathOf } = await merged(FIRST, SECOND, {
    settings: { uncertainOnly: true },
  });
  const found = await stops();
  expect(found.map(votesOn)).toEqual(VOTES);
  expect(found[0].choices.slice(0, 2)).toMatchObject([{ tag: "DET" }, { tag: "PRON" }]);
  expect(await file.labels()).toMatch(/^\/DET\? \S+\? \S+\? \/PUNCT\?$/);
  await expect.poll(file.status).toMatchObject({ isMerge: true, counts: { uncertain: 4, unlisted: 0 } });
  expect(file.diagnostics().map(({ code }) => code)).toEqual(Array(4).fill("disputed"));
  expect(file.diagnostics()[3].message).toBe("Disputed: PUNCT (first), no tag (second)");
  const { range } = found[0];
  const fixes = await file.ask("textDocument/codeAction", { range, context: { diagnostics: [] } });
  expect(fixes.map(({ title }) => title)).toEqual(["Confirm DET (first)", "Confirm PRON (second)"]);
  const confident = await after({ kind: "accept", atLeast: 0.01 });
  expect(confident).toContain("glarps/");
  expect(confident.replace(/glarps\/\w+/, "glarps")).toBe(cli.read("m.tok"));

  file.edit(span(range.end), "/PRON");
  expect((await stops()).map(votesOn)).toEqual(VOTES.slice(1));
  expect(await hoverAt(range.start)).toMatch(
    /^first chose \*\*DET\*\* \[confirm\].*\nsecond chose \*\*PRON\*\*\n/,
  );

  rmSync(pathOf("m.tok.disputes.json"));
  await expect.poll(async () => (await stops()).map(({ form }) => form)).toContain("glarps");
});

test("Review lists the disputes of a merge, open or not", async () => {
  const { ask, file, uriOf } = await merged();
  const listed = async () =>
    (await ask("review", { uris: [uriOf("m.tok")] })).groups.flatMap(({ word, items }) =>
      items.map(() => word),
    );
  expect(await listed()).toEqual(["the", "time", "flies", "."]);
  await file.close();
  expect(await listed()).toEqual(["the", "time", "flies", "."]);
});

test("disputes follow their sentences, repeated ones too, and a changed sentence is still visited", async () => {
  const text = (one, other) =>
    `Yes/${one}\nWe/PRON ran/VERB\nYes/INTJ\nThey/PRON ran/${other}\nYes/${other}\n`;
  const { file, stops } = await merged(text("INTJ", "VERB"), text("ADV", "NOUN"));
  const votes = ["Yes first:INTJ second:ADV", "ran first:VERB second:NOUN", "Yes first:VERB second:NOUN"];
  expect((await stops()).map(votesOn)).toEqual(votes);
  file.edit(span(at(0)), "\n\n");
  file.edit(span(at(2), at(3)), "");
  expect((await stops()).map(votesOn)).toEqual(votes.slice(1));
  file.edit(span(at(4, 3), at(4, 4)), "");
  expect((await stops()).map(({ form }) => form)).toEqual(["ran", "Yes"]);
  await expect
    .poll(() => file.diagnostics()?.map(({ message }) => message))
    .toContainEqual(expect.stringContaining("has changed since the merge"));
});

test("a dispute is found deep in a very long sentence", async () => {
  const text = (tag) => `${"the/DET dog/NOUN ".repeat(1200)}barks/${tag} ${"a/DET cat/NOUN ".repeat(300)}\n`;
  const { stops } = await merged(text("VERB"), text("NOUN"));
  expect((await stops()).map(votesOn)).toEqual(["barks first:VERB second:NOUN"]);
});

test("blind adjudication shows the annotators' tags and nothing of the model's", async () => {
  const { file, stops, hoverAt } = await merged(FIRST, SECOND, { settings: { blind: true } });
  const found = await stops();
  expect(found.map(votesOn)).toEqual(VOTES);
  expect(JSON.stringify(found)).not.toContain("%");
  expect(await file.labels()).toBe("");
  expect(await hoverAt(found[3].range.start)).toMatch(/^first chose .*\nsecond chose \*\*no tag\*\*$/);
});

test("names and tags stay text, and a tag that the model lacks is shown but not offered", async () => {
  const rows = (tag) => `We\tPRON\nsaw\tVERB\nthe\tDET\nduck\t${tag}\n.\tPUNCT\n`;
  const more = { annotators: { "[x](command:y)": "first", second: "second" } };
  const { stops, hoverAt } = await merged(rows("NOUN"), rows("*NUON*"), { ending: "tsv", more });
  expect((await stops()).map(votesOn)).toEqual(["duck [x](command:y):NOUN"]);
  const hover = await hoverAt(at(3));
  expect(hover).toContain("\\[x\\]\\(command\\:y\\) chose");
  expect(hover).toContain("second chose **\\*NUON\\***\n");
});

const treebank = (saw, her) =>
  `1\tWe\twe\tPRON\tPRP\tCase=Nom|Number=Plur|Person=1|PronType=Prs\t2\tnsubj\t_\t_\n2\tsaw\t${saw}\t0\troot\t_\t_\n3\tthat\t${her}\t2\tobj\t_\t_\n\n`;
const TREEBANKS = [
  treebank("see\tVERB\tVBD\tMood=Ind|Tense=Past|VerbForm=Fin", "that\tPRON\tDT\tNumber=Sing|PronType=Dem"),
  treebank("saw\tVERB\tVBP\tMood=Ind|Tense=Pres|VerbForm=Fin", "that\tSCONJ\tIN\t_"),
];

test.each([0, 1])("taking every analysis of annotator %i gives their treebank back", async (nth) => {
  const { stops, after } = await merged(...TREEBANKS, { ending: "conllu", more: { model: "en" } });
  const tags = (await stops()).map(({ range, choices }) => ({
    position: range.start,
    tag: choices.find(({ by }) => by?.includes(["first", "second"][nth])).tag,
  }));
  expect(tags).toHaveLength(2);
  expect(await after({ kind: "fill", tags })).toBe(TREEBANKS[nth]);
});

test("disputes that the model cannot visit, and a broken record, get a notice", async () => {
  const { cli, server, stops } = await merged(...TREEBANKS, { ending: "conllu" });
  expect((await stops()).map(votesOn)).toEqual(["that first:PRON second:SCONJ"]);
  await expect
    .poll(server.notices)
    .toEqual([expect.stringContaining("disputes in XPOS, FEATS, LEMMA are not")]);
  cli.write("m.conllu.disputes.json", "<<<<<<< HEAD");
  await expect.poll(server.notices).toContainEqual(expect.stringContaining("disputes.json: not valid JSON"));
});

test("Compare reads what the editor holds", async () => {
  const { ask, open, uriOf } = await project({ "a.tok": FIRST, "b.tok": SECOND });
  const compare = () => ask("compare", { uris: ["a.tok", "b.tok"].map(uriOf) });
  expect(await compare()).toEqual({ html: expect.stringContaining("57.14% agreement"), disputed: true });
  await open("b.tok", FIRST).hints();
  expect(await compare()).toEqual({ html: expect.stringContaining("100.00% agreement"), disputed: false });
});

test("a record of version 1 opens", async () => {
  const { cli, open, pathOf } = await project({ "m.tok": "We/PRON saw/VERB her duck\n" });
  cpSync("test/fixtures/merge-v1.disputes.json", pathOf("m.tok.disputes.json"));
  const token = await open("m.tok", cli.read("m.tok")).ask("tagsure/token", { position: at(0, 18) });
  expect(votesOn(token)).toBe("her a.tok:PRON b.tok:DET");
});
