// Renaming and merging a tag across a project.
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { FOUR_PATHS } from "../support/cli.js";
import { searched } from "../support/concordance.mjs";

async function renaming(files) {
  const own = await searched(files);
  const preview = (from, to) => own.ask("rename", { uri: own.uriOf(Object.keys(files)[0]), from, to });
  const rename = async (from, to) => {
    own.apply(await preview(from, to));
    return parse(own.cli.read("tagsure.json"));
  };
  return { ...own, preview, rename };
}

test("a tag is renamed in the project's files and for its model, and in no other project", async () => {
  const { cli, rename, preview } = await renaming({
    "a.tok": "cats and/CCONJ dogs or CCONJ/NOUN if/SCONJ\n",
    "b.tagged.tok": "but/CCONJ\n",
    "bad.tok": Buffer.from("caf\xe9 and/CCONJ\n", "latin1"),
    "tagsure.json": '// Ours.\n{ "model": "en-upos" }\n',
    "other/tagsure.json": {},
    "other/c.tok": "and/CCONJ\n",
  });
  expect(await preview("CCONJ", "CONJ")).toMatchObject({
    tokens: 2,
    notes: [expect.stringContaining("bad.tok")],
  });
  expect((await rename("CCONJ", "CONJ")).rename).toEqual({ CCONJ: "CONJ" });
  expect(["a.tok", "b.tagged.tok", "other/c.tok"].map((name) => cli.read(name))).toEqual([
    "cats and/CONJ dogs or CCONJ/NOUN if/SCONJ\n",
    "but/CONJ\n",
    "and/CCONJ\n",
  ]);
  expect(cli.read("tagsure.json")).toContain("// Ours.");
  expect(cli.output("tag a.tok")).toContain("or/CONJ");

  expect((await rename("SCONJ", "CONJ")).rename).toEqual({ CCONJ: "CONJ", SCONJ: "CONJ" });
  expect((await rename("CONJ", "C")).rename).toEqual({ CCONJ: "C", SCONJ: "C" });
  expect(cli.read("a.tok")).toBe("cats and/C dogs or CCONJ/NOUN if/C\n");
});

test("renaming back leaves no entry, a freed name can be taken, and the project's own tags follow", async () => {
  const { cli, rename, preview } = await renaming({
    "a.tok": "dogs/NOUN Rex/PROPN lol/SLANG\n",
    "tagsure.json": { model: "en-upos", tags: ["SLANG"] },
  });
  await rename("NOUN", "N");
  expect(await rename("N", "NOUN")).toEqual({ model: "en-upos", tags: ["SLANG"] });
  expect(await rename("SLANG", "CHAT")).toEqual({ model: "en-upos", tags: ["CHAT"] });
  await rename("NOUN", "N");
  await rename("PROPN", "NOUN");
  expect((await rename("NOUN", "NAME")).rename).toEqual({ NOUN: "N", PROPN: "NAME" });
  expect(cli.read("a.tok")).toBe("dogs/N Rex/NAME lol/CHAT\n");
  await expect(preview("name", "X")).rejects.toThrow("did you mean NAME?");
  await expect(preview("N", "a b")).rejects.toThrow("a tag has no spaces");
});

test("an entity type is renamed in all its tags, and a project without a model in its list", async () => {
  const table = await renaming({
    "a.tok": "a/B-LOC b/I-LOC\n",
    "tagsure.json": { model: "t.json" },
    "t.json": FOUR_PATHS,
  });
  expect((await table.ask("tags", { uri: table.uriOf("a.tok") })).names).toContain("LOC");
  expect((await table.rename("LOC", "PLACE")).rename).toEqual({ LOC: "PLACE" });
  expect(table.cli.read("a.tok")).toBe("a/B-PLACE b/I-PLACE\n");

  const bare = await renaming({ "a.tok": "a/A b/B\n", "tagsure.json": { tags: ["A", "B", "C"] } });
  expect(await bare.rename("A", "B")).toEqual({ tags: ["B", "C"] });
  expect(bare.cli.read("a.tok")).toBe("a/B b/B\n");
});

test("a feature is renamed in its place in the order", async () => {
  const text = "1\twe\twe\tPRON\tPRP\tCase=Nom|Number=Plur|Person=1|PronType=Prs\t_\t_\t_\t_\n\n";
  const { cli, rename } = await renaming({
    "a.conllu": text,
    "tagsure.json": { model: "en", files: { "*": { layers: "all" } } },
  });
  expect((await rename("Case", "Role")).rename).toEqual({ Case: "Role" });
  await rename("xpos:PRP", "PP");
  expect(cli.read("a.conllu")).toBe(text.replace("PRP\tCase=Nom|", "PP\t").replace("Prs", "Prs|Role=Nom"));
  expect(cli.output("check a.conllu")).toBe("");
});
