// Words and sentences F1 from raw text: node scripts/bench.mjs tokens TREEBANK_FOLDER [--dev]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Splitter } from "../server/src/corpus/prose/prose.js";
import { sentencesIn } from "../server/src/corpus/prose/tokenize.js";
import { readTreebank, type TreebankSentence } from "../server/src/corpus/prose/treebank.js";
import { decodeTokenizer, encodeTokenizer } from "../server/src/model/tokens/file.js";
import { splitterOf } from "../server/src/model/tokens/tokenizer.js";
import { trainTokenizer } from "../server/src/model/tokens/train.js";
import { rawTextOf, scoreTokens } from "../server/src/tagger/token-scores.js";
import { benchArguments, percentage } from "./accuracy.data.js";

const TREEBANKS = [
  ["English", "en_ewt", "train"],
  ["French", "fr_sequoia", "train"],
  ["Wolof", "wo_wtb", "train"],
  ["Vietnamese", "vi_vtb", "train"],
  ["Chinese", "zh_gsdsimp", "dev"],
  ["Lithuanian", "lt_alksnis", "dev"],
];

const { folder, part } = benchArguments("tokens");

console.log("| Treebank | Tokens | Words | Sentences | Training, s | Size, kB | Characters/s |");
console.log("| --- | --- | --- | --- | --- | --- | --- |");
for (const [language, name, source] of TREEBANKS) {
  if (source === part) continue;
  const training = treebank(name, source);
  const [section, seconds] = timed(() => encodeTokenizer(trainTokenizer(training)));
  const cost = [seconds.toFixed(1), (section.length / 1000).toFixed(0)];
  report(language, treebank(name, part), cost, splitterOf(decodeTokenizer(section)));
}
report("English, by the rules", treebank("en_ewt", part), ["", ""]);

function treebank(name: string, split: string): TreebankSentence[] {
  return readTreebank(readFileSync(join(folder, `${name}-ud-${split}.conllu`), "utf8"));
}

function report(title: string, gold: TreebankSentence[], cost: string[], learnt?: Splitter): void {
  const text = rawTextOf(gold);
  const { tokens, words, sentences } = scoreTokens(gold, sentencesIn(text, learnt));
  const [, seconds] = timed(() => sentencesIn(text, learnt));
  const speed = Number((text.length / seconds).toPrecision(2)).toLocaleString("en");
  const scores = [tokens, words, sentences].map((score) => percentage(score));
  console.log(`| ${[title, ...scores, ...cost, speed].join(" | ")} |`);
}

/** In seconds of CPU. */
function timed<T>(job: () => T): [T, number] {
  const start = process.cpuUsage();
  const result = job();
  const { user, system } = process.cpuUsage(start);
  return [result, (user + system) / 1e6];
}
