import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import type * as Library from "../server/src/index.js";
import { asTok, best, ewt, ewtPath, printTable, repeated, scratch, seconds, seeded } from "./measure.js";
import { peersPython } from "./peers.js";

const CLI = join(__dirname, "..", "cli.js");

/** `tagsure tag` against wink-nlp, and against itself on ten times the text. */
export function commandSpeed(treebanks: string): void {
  const sentences = ewt(treebanks, "test", "dev", "train");
  const file = (text: string): string => (
    writeFileSync(join(scratch, "text.tok"), text),
    join(scratch, "text.tok")
  );
  const texts = {
    "All of EWT once": sentences,
    "1M tokens: all of EWT, 4 times": repeated(sentences, 1e6),
    "1M tokens: EWT test, 40 times": repeated(ewt(treebanks, "test"), 1e6),
  };
  printTable(
    ["Whole process", "Tagsure (s)", "wink-nlp (s)", "Ratio", "Tagsure, --jobs 2 (s)"],
    Object.entries(texts).map(([name, text]) => {
      const path = file(asTok(text));
      // In turns, so that a slow spell of the machine falls on both.
      let [ours, theirs] = [Infinity, Infinity];
      for (let turn = 0; turn < 5; turn++) {
        ours = Math.min(ours, timeNode(1, CLI, "tag", path));
        theirs = Math.min(theirs, timeNode(1, resolve("bench/wink.cjs"), path));
      }
      return [name, ours, theirs, theirs / ours, timeNode(3, CLI, "tag", "--jobs", "2", path)];
    }),
  );
  const long = file(asTok(repeated(sentences, 1e7)));
  const times = [Infinity, Infinity];
  for (let turn = 0; turn < 6; turn++)
    times[turn % 2] = Math.min(
      times[turn % 2],
      timeNode(1, CLI, "tag", "--jobs", String(1 + (turn % 2)), long),
    );
  printTable(
    ["Whole process", "One job (s)", "--jobs 2 (s)", "Ratio"],
    [["10M tokens: all of EWT, 39 times", ...times, times[0] / times[1]]],
  );
  printTable(
    ["Whole process, label loss", "100,000 tokens (s)", "1M tokens (s)", "Ratio"],
    Object.entries({ "As sentences": "\n", "As one sequence": " " }).map(([name, lineBreak]) => {
      const [small, large] = [1e5, 1e6].map((tokens) =>
        timeNode(3, CLI, "tag", "--loss", "label", file(asTok(repeated(sentences, tokens), lineBreak))),
      );
      return [name, small, large, large / small];
    }),
  );
}

/** Tags and marginals from strings, on text that the model was not trained on. */
export function librarySpeed(treebanks: string): void {
  const { loadModel } = createRequire(CLI)("./index.js") as typeof Library;
  const formsOf = (...parts: string[]): string[][] =>
    ewt(treebanks, ...parts).map((rows) => rows.map((row) => row[1]));
  const [text, warmUp] = [formsOf("dev", "test"), formsOf("train")];
  const thousands = text.flat().length / 1000;
  writeFileSync(join(scratch, "text.json"), JSON.stringify(text));
  const rows = Object.entries({ "en-upos": 4, "en-xpos": 5 }).map(([name, column]) => {
    const pass = (model: Library.Model, options?: Library.TagOptions, sentences = text): number =>
      seconds(() => sentences.forEach((forms) => model.tag(forms, options)));
    const warm = loadModel(name);
    pass(warm, undefined, warmUp);
    const first = best(5, () => pass(loadModel(name)));
    const again = best(10, () => pass(warm));
    const [label, mixed] = (["label", "interpolated"] as const).map((loss) =>
      best(10, () => pass(warm, { loss })),
    );
    const peer = Number(
      python("hmmlearn_peer.py", ewtPath(treebanks, "train"), String(column), join(scratch, "text.json")),
    );
    return [
      `${warm.tags.length} tags`,
      thousands / peer,
      thousands / first,
      peer / first,
      thousands / again,
      peer / again,
      mixed / label,
    ];
  });
  printTable(
    [
      "Thousand tokens a second",
      "hmmlearn",
      "First time",
      "Ratio",
      "Repeated",
      "Ratio",
      "Time of interpolated / label",
    ],
    rows,
  );
}

export function trainingSpeed(treebanks: string): void {
  const path = ewtPath(treebanks, "train");
  const ours = timeNode(3, CLI, "train", path, "--out", join(scratch, "model.tagsure"));
  const theirs = JSON.parse(python("crfsuite_peer.py", "train", path)).seconds;
  printTable(
    ["Training", "Tagsure, whole process (s)", "CRFsuite (s)", "Ratio"],
    [["EWT UPOS", ours, theirs, theirs / ours]],
  );
}

/** Peak memory on a pipe in which every twentieth word has never been seen before. */
export async function commandMemory(treebanks: string): Promise<void> {
  const sentences = ewt(treebanks, "train").map((rows) => rows.map((row) => row[1].replaceAll("/", "")));
  const probe = join(scratch, "probe.cjs");
  writeFileSync(probe, 'process.on("exit", () => console.error(process.resourceUsage().maxRSS / 1024));');
  const rows = [];
  for (const tokens of [1e6, 1e7, 1e8]) {
    const child = spawn(process.execPath, ["--require", probe, CLI, "tag"], {
      stdio: ["pipe", "ignore", "pipe"],
    });
    const peak = once(child.stderr, "data");
    const random = seeded(3);
    const vary = (form: string): string =>
      random() < 0.05 ? Math.floor(random() * 2 ** 31).toString(36) + form.slice(-3) : form;
    for (let sent = 0, line = 0; sent < tokens;) {
      const lines = Array.from({ length: 500 }, () => sentences[line++ % sentences.length].map(vary));
      sent += lines.flat().length;
      if (!child.stdin.write(lines.map((forms) => `${forms.join(" ")}\n`).join("")))
        await once(child.stdin, "drain");
    }
    child.stdin.end();
    rows.push([tokens, Number(String(await peak))]);
  }
  printTable(["Tokens through a pipe", "Peak memory (MB)"], rows);
}

function timeNode(runs: number, ...args: string[]): number {
  return best(runs, () => {
    const output = openSync(join(scratch, "output"), "w");
    const time = seconds(() => {
      if (spawnSync(process.execPath, args, { stdio: ["ignore", output, "inherit"] }).status !== 0)
        throw new Error(`${args} failed`);
    });
    closeSync(output);
    return time;
  });
}

function python(script: string, ...args: string[]): string {
  // One thread, and OpenBLAS left to pick the best code for this processor.
  const env = {
    ...process.env,
    OMP_NUM_THREADS: "1",
    OPENBLAS_CORETYPE: undefined,
    OPENBLAS_L2_SIZE: undefined,
  };
  return execFileSync(peersPython(), [resolve("bench", script), ...args], { env, encoding: "utf8" });
}
