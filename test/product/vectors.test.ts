import { createRequire } from "node:module";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { workspace } from "../support/cli.js";
import { farLanguage, farVectors } from "../support/far-language.js";

const library = createRequire(import.meta.url)("../../dist/index.js");
const corpus = farLanguage(400, 1);
const asText = (examples) =>
  examples
    .map(({ forms, tags }) => `${forms.map((form, token) => `${form}/${tags[token]}`).join(" ")}\n`)
    .join("");
const FILES = { "a.tok": asText(corpus), "b.tok": asText(farLanguage(200, 2)), "v.txt": farVectors() };

test("the flag, tagsure.json and the library store the same vectors, and the model needs their file no more", async () => {
  const cli = workspace({ ...FILES, "p/tagsure.json": { vectors: "../v.txt" }, "p/a.tok": FILES["a.tok"] });
  cli.output("train a.tok --vectors v.txt --out flag");
  cli.output("train p/a.tok --out project");
  const sentences = corpus.map(({ forms, tags }) => forms.map((form, token) => ({ form, tag: tags[token] })));
  await library.train(sentences, { vectors: join(cli.folder, "v.txt") }).save(join(cli.folder, "library"));
  expect([cli.read("project"), cli.read("library")].map((file) => file === cli.read("flag"))).toEqual([
    true,
    true,
  ]);
  cli.write("v.txt", "");
  expect(JSON.parse(cli.run("eval b.tok --model flag --json").stdout).accuracy).toBeGreaterThan(0.99);
});

test("cross-validation trains with the project's vectors", () => {
  const text = asText(farLanguage(900, 1));
  const cli = workspace({
    ...FILES,
    "a.tok": text,
    "p/tagsure.json": { vectors: "../v.txt" },
    "p/a.tok": text,
  });
  const accuracy = (file) => JSON.parse(cli.run(`eval ${file} --folds 2 --json`).stdout).accuracy;
  expect(accuracy("p/a.tok")).toBeGreaterThan(0.99);
  expect(accuracy("a.tok")).toBeLessThan(0.96);
});

test("vectors that cannot be used are refused, and no model is written", () => {
  const cli = workspace({ ...FILES, "bad.txt": "owl 1 2\nbat 1\n", "v.gz": gzipSync(FILES["v.txt"]) });
  const before = cli.list();
  expect(cli.refusal("train a.tok --vectors bad.txt --out m")).toMatch(
    /^bad.txt:2: expected a word and 2 numbers/,
  );
  expect(cli.refusal("train a.tok --vectors v.gz --out m")).toMatch(/^v.gz: .*unpack/);
  expect(cli.refusal("train a.tok --vectors none --out m")).toMatch(/^none: no such file/);
  expect(cli.refusal("train a.tok --vectors v.txt --out v.txt")).toMatch(/would replace/);
  expect(cli.list()).toEqual(before);
  expect(() => library.train([], { vectors: join(cli.folder, "bad.txt") })).toThrow(library.InputError);
});

test("training says so where the vectors are for other words, or are left out", () => {
  const cli = workspace({ ...FILES, "small.tok": "owls/N fly/V\n" });
  expect(cli.run("train small.tok --vectors v.txt --out m")).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^v.txt: note: only 0% .*\nv.txt: note: the vectors are left out/),
  });
});
