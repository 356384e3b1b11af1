// Scores of a tokeniser, as the CoNLL 2018 shared task defined them.
import { isUnspaced } from "../corpus/prose/paragraphs.js";
import type { ProseSentence } from "../corpus/prose/prose.js";

/** Each is an F1, from 0 to 1. */
export interface TokenScores {
  tokens: number;
  words: number;
  sentences: number;
}

/** Offsets count the characters of the whole text that are not spaces. */
interface Span {
  start: number;
  end: number;
}

/** A word of a multiword token has the span of that token. */
interface Word extends Span {
  form: string;
  isPart: boolean;
}

const WIDTH = 80;
const SPACED_LINE = new RegExp(String.raw`(.{1,${WIDTH}}|\S+)(?:\s+|$)`, "gu");
const UNSPACED_LINE = new RegExp(
  String.raw`(.{1,${WIDTH}}(?!(?<=[\p{sc=Latin}\d])[\p{sc=Latin}\d])|.+)`,
  "gu",
);

/** A treebank's text as the task gave it: sentences run on in lines of 80 characters, with a blank line between paragraphs. */
export function rawTextOf(sentences: readonly ProseSentence[]): string {
  const text = sentences
    .map(
      ({ text, opensParagraph, hasSpaceAfter }) =>
        (opensParagraph ? "\n" : "") + text.replace(/\s+/g, " ") + (hasSpaceAfter ? " " : ""),
    )
    .join("");
  const line = isUnspaced(text) ? UNSPACED_LINE : SPACED_LINE;
  return text
    .trim()
    .split("\n")
    .map((paragraph) => paragraph.trim().replace(line, "$1\n"))
    .join("\n");
}

/** Both must hold the same characters, spaces aside. */
export function scoreTokens(gold: readonly ProseSentence[], found: readonly ProseSentence[]): TokenScores {
  const [right, ours] = [spansOf(gold), spansOf(found)];
  const f1 = (level: keyof TokenScores, matches: number): number =>
    (2 * matches) / (right[level].length + ours[level].length);
  return {
    tokens: f1("tokens", sharedSpans(right.tokens, ours.tokens)),
    words: f1("words", alignedWords(right.words, ours.words)),
    sentences: f1("sentences", sharedSpans(right.sentences, ours.sentences)),
  };
}

function spansOf(sentences: readonly ProseSentence[]): { tokens: Span[]; words: Word[]; sentences: Span[] } {
  const spans: ReturnType<typeof spansOf> = { tokens: [], words: [], sentences: [] };
  let end = 0;
  for (const { tokens } of sentences) {
    const sentenceStart = end;
    for (const { form, words } of tokens) {
      const start = end;
      // The rule-based tokeniser drops invisible characters that stand alone.
      end += form.replace(/[\s\p{Cc}\p{DI}]/gu, "").length;
      spans.tokens.push({ start, end });
      for (const word of words ?? [form])
        spans.words.push({ start, end, form: word.toLowerCase(), isPart: !!words });
    }
    spans.sentences.push({ start: sentenceStart, end });
  }
  return spans;
}

function sharedSpans(gold: readonly Span[], found: readonly Span[]): number {
  const ends = new Map(gold.map(({ start, end }) => [start, end]));
  return found.filter(({ start, end }) => ends.get(start) === end).length;
}

/** Words match by their spans. In a stretch that multiword tokens cover on either side, they match by their forms. */
function alignedWords(gold: readonly Word[], found: readonly Word[]): number {
  let [matches, g, f] = [0, 0, 0];
  while (g < gold.length && f < found.length) {
    const [right, ours] = [gold[g], found[f]];
    if (!right.isPart && !ours.isPart) {
      if (right.start === ours.start && right.end === ours.end) [matches, g, f] = [matches + 1, g + 1, f + 1];
      else if (right.start <= ours.start) g++;
      else f++;
      continue;
    }
    let { end } = right.isPart ? right : ours;
    if (!ours.isPart && ours.start < right.start) f++;
    if (!right.isPart && right.start < ours.start) g++;
    const [firstGold, firstFound] = [g, f];
    const isInside = (word?: Word): boolean => !!word && (word.isPart ? word.start < end : word.end <= end);
    while (isInside(gold[g]) || isInside(found[f])) {
      const word =
        g < gold.length && (f >= found.length || gold[g].start <= found[f].start) ? gold[g++] : found[f++];
      if (word.isPart) end = Math.max(end, word.end);
    }
    matches += commonSubsequence(gold.slice(firstGold, g), found.slice(firstFound, f));
  }
  return matches;
}

function commonSubsequence(gold: readonly Word[], found: readonly Word[]): number {
  let row = new Array<number>(found.length + 1).fill(0);
  for (const { form } of gold) {
    const next = [0];
    found.forEach((word, at) =>
      next.push(word.form === form ? row[at] + 1 : Math.max(row[at + 1], next[at])),
    );
    row = next;
  }
  return row[found.length];
}
