// The editor and the command line, on one project.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { workspace } from "../support/cli.js";
import { project } from "../support/project.mjs";

const GOLD = [
  "We/PRON fed/VERB the/DET zorbet/PROPN ./PUNCT",
  "The/DET river/NOUN runs/VERB cold/ADJ ./PUNCT",
  "They/PRON saw/VERB the/AUX table/NOUN ./PUNCT",
  "It/PRON went/VERB splash/IDEO ./PUNCT\n",
].join("\n");
const FILES = {
  "tagsure.json": {
    model: "en-upos",
    tags: ["IDEO"],
    train: ["gold"],
    files: { "*.csv": { sentenceColumn: 1 } },
  },
  "gold/a.tok": GOLD,
  "held.tok": "She/PRON likes/VERB the/DET zorbet/PROPN ./PUNCT\nA/DET dog/AUX barks/VERB ./PUNCT\n",
  "raw.csv": "Nr;Wort;Wortart\r\n1;The;\r\n1;zorbet;\r\n1;sleeps;\r\n2;It;\r\n2;went;VERB\r\n2;splash;\r\n",
};

describe("the editor and the command line give the same", () => {
  test.each(["same", "tok", "tsv", "csv", "conllu"])("export, as %s", async (output) => {
    const { cli, open, pathOf } = await project({
      ...FILES,
      "raw.csv": FILES["raw.csv"].replace("VERB", ""),
    });
    await open("raw.csv").ask("tagsure/export", { out: pathOf("out.tagged"), output });
    expect(cli.read("out.tagged")).toBe(cli.output(`tag raw.csv --output ${output}`));
    expect(cli.read("out.tagged")).toMatch(/zorbet\W+(_\W+)?PROPN.*IDEO/s);
  });

  test("model", async () => {
    const { cli, ask, uriOf, pathOf } = await project(FILES);
    await ask("train", { uris: ["gold/a.tok", "raw.csv"].map(uriOf), out: pathOf("editor.tagsure") });
    cli.output("train gold/a.tok raw.csv --out cli.tagsure");
    expect(readFileSync(pathOf("editor.tagsure")).equals(readFileSync(pathOf("cli.tagsure")))).toBe(true);
  });

  test("report, which names its model", async () => {
    const { cli, ask, uriOf } = await project(FILES);
    const { html } = await ask("evaluate", { uris: [uriOf("held.tok")] });
    cli.output("eval held.tok --html report.html");
    expect(html).toBe(cli.read("report.html"));
    expect(html).toMatch(/en-upos, adapted to the project/);
  });

  test("findings, in Review and in Problems, whichever files are open", async () => {
    const { cli, open, suspects } = await project(FILES);
    const names = ["gold/a.tok", "held.tok"];
    const checked = JSON.parse(cli.run(["check", "--json", ...names]).stdout).map(
      ({ file, line }) => `${file}:${line}`,
    );
    expect(checked.sort()).toEqual(expect.arrayContaining(["gold/a.tok:3", "held.tok:2"]));
    expect(await suspects(...names)).toEqual(checked);
    const files = names.map((name) => [name, open(name)]);
    const problems = () =>
      files.flatMap(([name, file]) =>
        (file.diagnostics() ?? []).map(({ range }) => `${name}:${range.start.line + 1}`),
      );
    await expect.poll(() => files[1][1].status()?.teachers.count).toBe(2);
    await expect.poll(() => problems().sort()).toEqual(checked);
    expect(await suspects(...names)).toEqual(checked);
  });

  test("refusal to score two projects as one", async () => {
    const { cli, ask, uriOf } = await project({
      "a/x.tok": GOLD,
      "b/x.tok": "We/PRP ran/VBD",
      "b/tagsure.json": { model: "en-xpos" },
    });
    const message = cli.refusal("eval a/x.tok b/x.tok").trim();
    await expect(ask("evaluate", { uris: ["a/x.tok", "b/x.tok"].map(uriOf) })).rejects.toThrow(message);
    expect(message).toContain("different tagsure.json projects");
  });
});

test("each front gives advice in its own words", async () => {
  const { cli, open, server } = await project({
    "a.tsv": "We\tPRON\tPRON\nswim\t_\tVERB\nhere\tADV\tADV\n",
    "b.tok": "We/PRP ran/VBD far/RB ./.\n".repeat(5),
  });
  expect(cli.refusal("tag a.tsv")).toContain("--column");
  expect(cli.run("check b.tok").stderr).toContain("--model");
  const files = ["a.tsv", "b.tok"].map((name) => open(name));
  await expect
    .poll(server.notices)
    .toEqual([expect.stringMatching(/^a\.tsv: .*Set Layout/), expect.stringMatching(/^b\.tok: /)]);
  expect(JSON.stringify([server.notices(), files.map((file) => file.diagnostics())])).not.toMatch(/--[a-z]/);
});

test("a score that flatters the model comes with a warning", () => {
  const text = readFileSync("examples/english.tok", "utf8").replace(/\/[A-Z]+/g, "");
  const cli = workspace({ ...FILES, "free/tagsure.json": {}, "free/raw.tok": text.repeat(3) });
  expect(cli.run("eval gold/a.tok").stderr).toContain("gold/a.tok: the model learns from this file");
  cli.output("train held.tok --out free/m");
  cli.write("free/renamed.tok", FILES["held.tok"]);
  expect(cli.run("eval free/renamed.tok --model free/m").stderr).toContain("trained on 100% of this text");
  cli.output("tag free/raw.tok --out free/own.tok");
  expect(cli.run("eval free/own.tok").stderr).toContain("its own accepted suggestions");
});

test("check says when the text is not the model's language", () => {
  const line =
    "Les/DET poules/NOUN du/ADP voisin/NOUN mangent/VERB dans/ADP notre/DET jardin/NOUN et/CCONJ elles/PRON sont/AUX très/ADV grosses/ADJ\n";
  expect(workspace({ "fr.tok": line.repeat(20) }).run("check fr.tok").stderr).toMatch(/^fr\.tok: .*language/);
});

describe("tagsure.json's train", () => {
  const taught = (train, files) =>
    workspace({
      "tagsure.json": { model: "en-upos", train },
      "raw.tok": "They tried the zorbet .",
      ...files,
    }).run("tag raw.tok");

  test.each([[["gold"]], [["gold/"]], [["gold\\*.tok"]], [["**/*.tok", "!bad/**"]]])("takes %j", (train) => {
    const bad = "I/PRON zorbet/VERB it/PRON\n".repeat(30);
    const { stdout, stderr } = taught(train, { "gold/a.tok": "We fed the zorbet/PROPN", "bad/a.tok": bad });
    expect([stdout, stderr]).toEqual([expect.stringContaining("zorbet/PROPN"), ""]);
  });

  test("says that a glob matches nothing, or that an encoding is unknown", () => {
    const cli = workspace({
      "tagsure.json": { train: ["glod/*"], files: { "*.txt": { encoding: "utf-9" } } },
      "a.tok": "We",
    });
    expect(cli.run("tag a.tok").stderr).toMatch(/"glod\/\*" matches no file\n.*unknown encoding "utf-9"/);
  });

  test("learns the rest of a file with one bad byte", () => {
    const { stdout, stderr } = taught(["gold"], {
      "gold/a.tok": Buffer.from("Caf\xe9/NOUN\nWe fed the zorbet/PROPN\n", "latin1"),
    });
    expect([stdout, stderr]).toEqual([
      expect.stringContaining("zorbet/PROPN"),
      expect.stringMatching(/a\.tok:1: bytes/),
    ]);
  });
});
