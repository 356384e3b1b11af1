import { join } from "node:path";
import { expect, test } from "vitest";
import { loadModel } from "../../dist/index.mjs";
import { FOUR_PATHS, workspace } from "../support/cli.js";
import { at } from "../support/lsp.mjs";
import { project } from "../support/project.mjs";

const costs = { PER: { "*": 5 } };
const FILES = { "four.json": FOUR_PATHS, "tagsure.json": { model: "four.json", costs }, "a.tok": "a b\n" };

test("the command line, the library and the editor pick the same under cost and span", async () => {
  const { cli, server, open } = await project(FILES, { isExtension: false });
  const [model, file] = [loadModel(join(cli.folder, "four.json")), open("a.tok")];
  for (const [loss, recallWeight, tags] of [
    ["cost", 0.7, "O B-PER"],
    ["span", 0.7, "B-LOC I-LOC"],
    ["span", 0.5, "O O"],
  ]) {
    expect(
      cli
        .output(`tag a.tok --loss ${loss} --recall-weight ${recallWeight}`)
        .match(/(?<=\/)\S+/g)
        .join(" "),
    ).toBe(tags);
    expect(
      model
        .tag(["a", "b"], { loss, recallWeight, costs })
        .tokens.map(({ tag }) => tag)
        .join(" "),
    ).toBe(tags);
    await server.configure({ loss, recallWeight });
    expect((await file.labels()).replace(/[/?]/g, "")).toBe(tags);
    const { paths } = await file.ask("tagsure/inspect", { position: at(0) });
    expect(paths[loss].tags.join(" ")).toBe(tags);
  }
});

test("eval scores both, with precision, recall, the mean cost and the calibration of spans", () => {
  const { output } = workspace({ ...FILES, "gold.tok": "a/O b/B-PER\na/B-LOC b/I-LOC\n" });
  const { losses, spanCalibration } = JSON.parse(output("eval gold.tok --json"));
  expect(losses.cost).toMatchObject({ spanF1: 0.5, meanCost: 0.5 });
  expect(losses.span).toMatchObject({ spanPrecision: 0.5, spanRecall: 0.5, meanCost: 1.5 });
  expect(spanCalibration.error).toBeCloseTo(0.1);
  expect(output("eval gold.tok")).toMatch(/Cost a token.*\nspan \(recall weight 0\.7\) /s);
});

test("costs work on the layers of a whole analysis", () => {
  const tagOf = (options) => loadModel("en").tag("Time flies like an arrow .".split(" "), options).tokens[1];
  const [{ tag: best }, { tag: second }] = tagOf({}).marginals;
  expect([
    tagOf({ loss: "cost" }).tag,
    tagOf({ loss: "cost", costs: { [second]: { "*": 1e5 } } }).tag,
  ]).toEqual([best, second]);
});

test("a cost that cannot be meant is named", () => {
  const { run, write, refusal, folder } = workspace({
    ...FILES,
    "tagsure.json": { model: "four.json", costs: { "B-PRE": { O: 2 } } },
  });
  expect(run("tag a.tok --loss cost").stderr).toMatch(
    /costs: "B-PRE" is not a tag of the model; did you mean B-PER\?/,
  );
  expect(() => loadModel(join(folder, "four.json")).tag(["a", "b"], { costs: { O: { O: 1 } } })).toThrow(
    "costs nothing",
  );
  write("tagsure.json", { costs: { NOUN: { VERB: -1 } } });
  expect(refusal("tag a.tok")).toMatch(/costs\.NOUN\.VERB.*cannot be negative/);
});

test("a spot check is scored under the recall weight that it was drawn with", () => {
  const { output, read, write } = workspace(FILES);
  output("spot-check a.tok --size 2 --loss span --recall-weight 0.5 --out s.tsv");
  const [header, ...rows] = read("s.tsv")
    .trimEnd()
    .split(/\r?\n/)
    .map((row) => row.split("\t"));
  for (const row of rows) row[header.indexOf("tag")] = "O";
  write("s.tsv", [header, ...rows].map((row) => `${row.join("\t")}\n`).join(""));
  expect(JSON.parse(output("spot-check a.tok --score s.tsv --json"))).toMatchObject({ sampled: 2, wrong: 0 });
});
