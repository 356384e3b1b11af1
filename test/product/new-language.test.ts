// A project that starts from its tags alone.
import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { SHARED, treebank, workspace } from "../support/cli.js";
import { TWO_CLASSES } from "../support/two-classes.js";
import { at, span } from "../support/lsp.mjs";
import { project } from "../support/project.mjs";

const PROJECT = { tags: ["N", "V"], train: ["corpus"] };
const tagsIn = (tagged: string): string => tagged.match(/\/\S+/g).join(" ");

test("both fronts learn classes from a closed, untagged train file, and follow its changes", async () => {
  const text = TWO_CLASSES.text.join("\n");
  const { cli, open } = await project(
    {
      "tagsure.json": PROJECT,
      "corpus/gold.tok": TWO_CLASSES.lessons.join("\n"),
      "corpus/raw.tok": text,
      "new.tok": "gox\nwiz\n",
    },
    { threshold: 0 },
  );
  const file = open("new.tok");
  expect([await file.labels(), tagsIn(cli.output("tag new.tok"))]).toEqual(["/N /V", "/N /V"]);
  cli.write(
    "corpus/raw.tok",
    text.replace(/gox|wiz/g, (word) => (word === "gox" ? "wiz" : "gox")),
  );
  expect(tagsIn(cli.output("tag new.tok"))).toBe("/V /N");
  await expect.poll(file.labels).toBe("/V /N");
});

test("a lesson in an open file reaches its word's class, and undoing it takes that back", async () => {
  const { open } = await project({ "tagsure.json": { tags: PROJECT.tags } }, { threshold: 0 });
  const file = open("a.tok", ["wiz", "ka fel/N so", ...TWO_CLASSES.text].join("\n"));
  const hover = async () =>
    (await file.ask("textDocument/hover", { position: at(0) })).contents.value.match(/\d+%(?![\dA-F])/g);
  await expect.poll(() => file.status()?.teachers.count).toBe(1);
  const before = await hover();
  expect(await file.labels()).toMatch(/^\/N/);
  file.edit(span(at(6, 6)), "/V");
  await expect.poll(file.labels).toMatch(/^\/V/);
  file.edit(span(at(6, 6), at(6, 8)), "");
  await expect.poll(hover).toEqual(before);
});

test("the next token follows the project's order, which is reading order unless it says otherwise", async () => {
  const { cli, open } = await project({ "tagsure.json": PROJECT, "corpus/a.tok": "one two three three\n" });
  const file = open("corpus/a.tok");
  const next = async () => (await file.ask("tagsure/find", { target: "next", position: at(0) })).form;
  expect(await next()).toBe("two");
  cli.write("tagsure.json", { ...PROJECT, order: "teaching" });
  await expect.poll(next).toBe("three");
});

test.skipIf(!existsSync(SHARED))(
  "untagged text helps a Wolof project whose lessons are whole sentences",
  () => {
    const sentences = readFileSync(treebank("wo_wtb-ud-train.conllu"), "utf8").split(/(?<=\n\n)/);
    const untagged = (text: string): string => text.replace(/^((?:[^\t\n]+\t){3})[^\t]+/gm, "$1_");
    const tags = [...new Set(sentences.join("").match(/(?<=^\d+\t[^\t]+\t[^\t]+\t)[A-Z]+/gm))];
    const accuracy = (raw: string): number => {
      const cli = workspace({
        "tagsure.json": { tags, train: ["corpus"] },
        "corpus/gold.conllu": sentences.slice(0, 25).join(""),
        "corpus/raw.conllu": raw,
        "held.conllu": readFileSync(treebank("wo_wtb-ud-dev.conllu")),
      });
      return JSON.parse(cli.run("eval held.conllu --json").stdout).accuracy;
    };
    expect(accuracy(untagged(sentences.slice(25).join("")))).toBeGreaterThan(accuracy("") + 0.01);
  },
);
