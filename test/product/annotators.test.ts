// What one annotator decides must not reach another.
import { expect, test } from "vitest";
import { at } from "../support/lsp.mjs";
import { project } from "../support/project.mjs";

const ANNOTATORS = { first: "first/**", second: ["second", "!second/common.tok"] };
const MINE = "They tried the zorbet .\nWe/PRON sold/VERB the/DET table/VERB ./PUNCT\n";
const THEIRS = "We saw a zorbet/PROPN over there .\nThey like the/DET table/VERB ./PUNCT\n".repeat(8);

/** All that the editor says of first/a.tok once it has learnt from this many files. */
async function seenIn(file, teachers) {
  await expect.poll(() => file.status()?.counts && file.status().teachers.count).toBe(teachers);
  const hoverAt = async (position) => (await file.ask("textDocument/hover", { position })).contents.value;
  const hovers = (await hoverAt(at(0, 16))) + (await hoverAt(at(1, 28)));
  return {
    hints: await file.labels(),
    hovers: hovers.replace(/\(command:.*?\)/g, ""),
    findings: file.diagnostics().map(({ message }) => message),
  };
}

test.each(["open", "closed"])(
  "another annotator's %s file shows in no hint, hover or finding",
  async (how) => {
    const seen = async (annotators, theirs, teachers) => {
      const { cli, open } = await project({
        "tagsure.json": { train: ["*/*.tok"], annotators },
        "first/a.tok": MINE,
        "second/a.tok": theirs,
      });
      if (how === "open") open("second/a.tok");
      return {
        ...(await seenIn(open("first/a.tok"), teachers)),
        tagged: cli.output("tag first/a.tok --output jsonl"),
        checked: cli.run("check first/a.tok").stdout,
      };
    };
    const alone = await seen(undefined, "Nothing is tagged here .\n", 1);
    const taught = await seen(undefined, THEIRS, 2);
    for (const part of Object.keys(alone)) expect(taught[part], part).not.toEqual(alone[part]);
    expect(await seen(ANNOTATORS, THEIRS, 1)).toEqual(alone);
  },
);

test("an annotator learns from their own files and from nobody's, and nobody's file from all", async () => {
  const { open, pathOf } = await project({
    "tagsure.json": { train: ["*/*.tok"], annotators: ANNOTATORS },
    "first/a.tok": MINE,
    "first/b.tok": "Yes/INTJ\n",
    "second/a.tok": THEIRS,
    "second/common.tok": "No/INTJ\n",
  });
  const teachersOf = (file) => () => file.status()?.teachers.first.toSorted();
  const [mine, common] = [open("first/a.tok"), open("second/common.tok")];
  await expect
    .poll(teachersOf(mine))
    .toEqual(["first/a.tok", "first/b.tok", "second/common.tok"].map(pathOf));
  await expect.poll(teachersOf(common)).toHaveLength(4);
  expect([mine.status().annotators, common.status().annotators]).toEqual([["first"], []]);
});

test("Review lists an annotator's files only while one of them is open", async () => {
  const names = ["first/a.tok", "first/b.tok", "second/a.tok", "gold.tok"];
  const { open, suspects } = await project({
    "tagsure.json": { annotators: ANNOTATORS },
    ...Object.fromEntries(names.map((name) => [name, MINE])),
  });
  expect(await suspects(...names)).toEqual(["gold.tok:2"]);
  await open("first/a.tok").hints();
  expect(await suspects(...names)).toEqual(["first/a.tok:2", "first/b.tok:2", "gold.tok:2"]);
});

test("a misspelt folder, and a file of two annotators, get a warning", async () => {
  const { cli } = await project({
    "tagsure.json": { train: ["first"], annotators: { first: "frist/**", second: "*.tok", third: "a.*" } },
    "first/a.tok": MINE,
  });
  const { stderr } = cli.run("tag first/a.tok");
  expect(stderr).toContain('annotators: "frist/**" matches no file');
  expect(stderr).toContain("annotators: first/a.tok belongs to second and to third");
});

test("the blind setting takes the suggestions and the estimate away, and gives them back", async () => {
  const { open, server, ask, uriOf } = await project({ "a.tok": MINE }, { blind: true });
  const file = open("a.tok");
  await expect.poll(file.status).toMatchObject({ isBlind: true, counts: { uncertain: 5, suspect: 0 } });
  expect([await file.labels(), file.diagnostics(), file.status().estimate]).toEqual(["", [], undefined]);
  expect(await ask("review", { uris: [uriOf("a.tok")] })).toEqual({ groups: [], words: 0, unjudged: [] });
  await server.configure({ blind: false });
  await expect.poll(file.labels).toContain("/PRON");
});
