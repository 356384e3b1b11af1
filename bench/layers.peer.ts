import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { udpipeR } from "../scripts/tools.cjs";
import { readRows } from "./layers.data.js";

const RESULTS = join(homedir(), ".cache", "tagsure", "udpipe-results");

/** UDPipe 1's share of right tags in a column, and its CPU seconds of training. It takes minutes, so its output is kept. */
export function udpipe(
  name: string,
  train: string,
  test: string,
): { accuracy: (column: number) => number; seconds: number } {
  const out = join(RESULTS, name);
  if (!existsSync(`${out}.seconds`)) {
    mkdirSync(RESULTS, { recursive: true });
    execFileSync(udpipeR(), [join(__dirname, "../../bench/udpipe_peer.R"), train, test, out], {
      stdio: ["ignore", 2, 2],
      env: { ...process.env, LC_ALL: "C.UTF-8" },
    });
  }
  const [gold, tagged] = [test, `${out}.conllu`].map((path) => readRows(path).flat());
  if (gold.some((row, token) => row[1] !== tagged[token]?.[1]))
    throw new Error(`${out}.conllu has other words than ${test}`);
  return {
    accuracy(column) {
      // As in `tagsure eval`, a word without a lemma is not scored on it.
      const scored = [...gold.keys()].filter((token) => column !== 3 || gold[token][2] !== "_");
      return (
        scored.filter((token) => gold[token][column - 1] === tagged[token][column - 1]).length / scored.length
      );
    },
    seconds: Number(readFileSync(`${out}.seconds`, "utf8")),
  };
}
