// `rename` in tagsure.json, under both fronts.
import { expect, test } from "vitest";
import { FOUR_PATHS, workspace } from "../support/cli.js";
import { project } from "../support/project.mjs";

const RENAME = { CCONJ: "CONJ", SCONJ: "CONJ" };

test("both fronts suggest the project's names, and the editor follows a change", async () => {
  const { cli, open } = await project({
    "tagsure.json": { rename: RENAME, train: ["gold.tok"] },
    "gold.tok": "cats/NOUN zorb/CONJ dogs/NOUN\n",
    "a.tok": "men zorb women if\n",
  });
  expect(cli.output("tag a.tok")).toBe("men/NOUN zorb/CONJ women/NOUN if/CONJ\n");

  const file = open("a.tok");
  const labels = async () => (await file.hints()).map(({ label }) => label.replace("?", "")).join("");
  await expect.poll(labels).toBe("/NOUN/CONJ/NOUN/CONJ");
  cli.write("tagsure.json", { rename: { ...RENAME, NOUN: "N" } });
  await expect.poll(labels).toMatch(/^\/N\/.*\/N\/CONJ$/);
});

test("check and evaluate go by the new names", () => {
  const cli = workspace({
    "tagsure.json": { rename: RENAME },
    "new.tok": "Cats/NOUN and/CONJ dogs/NOUN\n",
    "old.tok": "Cats/NOUN and/CCONJ dogs/NOUN\n",
  });
  expect(cli.output("check new.tok")).toBe("");
  expect(JSON.parse(cli.output("eval new.tok --json")).accuracy).toBe(1);
  expect(cli.run("check old.tok").stdout).toContain('"CCONJ" is not a tag of the model; did you mean CONJ?');
});

test("a table's entity types are merged", () => {
  const cli = workspace({
    "tagsure.json": { model: "t.json", rename: { ORG: "X", PER: "X" } },
    "t.json": FOUR_PATHS,
  });
  const [{ tokens }] = cli.records("", "a/O b");
  expect(tokens[1]).toMatchObject({ tag: "B-X", posterior: expect.closeTo(0.35 / 0.6, 4) });
});

test.each([
  [{ rename: { CCONJJ: "C" } }, 0, 'rename: "CCONJJ" is not a tag of the model; did you mean CCONJ?'],
  [{ tags: ["A"], rename: { A: "B" } }, 0, 'rename: there is no model, so change "A" under "tags" instead'],
  [{ rename: { CCONJ: "a b" } }, 2, "rename.CCONJ: a tag has no spaces"],
  [{ rename: { CONJ: ["CCONJ"] } }, 2, "rename.CONJ: expected the new name, in quotes"],
  [{ rename: "CONJ" }, 2, "rename: expected the model's names with the new ones"],
])("%j is explained", (settings, status, message) => {
  expect(workspace({ "tagsure.json": settings }).run("tag", "and")).toMatchObject({
    status,
    stderr: expect.stringContaining(message),
  });
});
