import { createReadStream } from "node:fs";
import type { Batch } from "../corpus/batch.js";
import { type Format, layerIn } from "../corpus/format.js";
import { read } from "../corpus/read.js";
import { recogniseFormat } from "../corpus/recognise.js";
import { SAMPLE_LENGTH } from "../corpus/sample.js";
import { countLineBreaks } from "../corpus/scan.js";
import { lastSentenceEnd } from "../corpus/segments.js";
import { Tagset } from "../corpus/tagset.js";
import { at, InputError } from "../errors.js";
import { checkSequenceLength } from "../limits.js";
import { codecFor } from "../platform/encoding.js";
import { fileError } from "../platform/files.js";
import type { ReadOptions } from "./schema.js";

/** A corpus file with the way to read it. The path `-` is the standard input. */
export interface Source {
  path: string;
  options: ReadOptions;
  /** What the editor holds, which may be newer than the file. */
  text?: string;
}

/** Room for the longest sequence in rows of CoNLL-U. It bounds the memory where a file has no spaces or line breaks. */
const MAX_SENTENCE_CHARACTERS = 2 ** 27;
const LINES: Format = {
  layout: "tok",
  separator: "/",
  formColumn: 1,
  multiline: false,
  layers: [layerIn(2)],
};

export function nameOf({ path }: Source): string {
  return path === "-" ? "<stdin>" : path;
}

/** Streams a corpus in batches of whole sentences. */
export function batchesOf(source: Source, tagset: Tagset): AsyncGenerator<Batch> {
  return cut(source, (sample) => recogniseFormat(sample, source.path, source.options, tagset));
}

/** Streams any text in batches of whole lines. */
export function linesOf(source: Source): AsyncGenerator<Batch> {
  return cut(source, () => LINES);
}

async function* cut(source: Source, formatOf: (sample: string) => Format): AsyncGenerator<Batch> {
  const file = nameOf(source);
  let format: Format | undefined;
  let line = 1;
  /** The text of an unfinished sentence: its whole lines, and then the line that is still arriving. */
  let [lines, rest] = ["", ""];
  let tokens = 0;
  // A person who types sentences wants each one's tags at once.
  const sampleLength = source.path === "-" && process.stdin.isTTY ? 0 : SAMPLE_LENGTH;
  for await (const piece of textOf(source)) {
    const bad = piece.indexOf("\0");
    if (bad >= 0) {
      const place = `${file}:${line + countLineBreaks(lines + rest + piece.slice(0, bad))}`;
      const encoding = source.options.encoding ?? "UTF-8";
      throw new InputError(
        `${place}: a NUL or other bytes that are not ${encoding} text; name the file's encoding, such as windows-1252 or utf-16le, with --encoding, or "encoding" in tagsure.json`,
      );
    }
    rest += piece;
    if (!format && rest.length <= sampleLength) continue;
    const hasBreak = !format || /[\r\n]/.test(piece);
    format ??= at(`${file}:1`, () => formatOf(rest));
    const end = hasBreak ? lastSentenceEnd(rest, format) : 0;
    if (end > 0) {
      const text = lines + rest.slice(0, end);
      yield { file, line, text, format };
      line += countLineBreaks(text);
      [lines, rest, tokens] = ["", rest.slice(end), 0];
      continue;
    }
    // A word that two pieces share is counted in both, so this count leaves one out and is never too high.
    tokens += read(piece, format, Tagset.ANY).sentences.reduce((sum, { length }) => sum + length, -1);
    at(`${file}:${line}`, () => {
      checkSequenceLength(tokens);
      if (lines.length + rest.length <= MAX_SENTENCE_CHARACTERS) return;
      throw new InputError("more than 128 MB of text in one sentence; add sentence breaks");
    });
    if (hasBreak) {
      const lineStart = Math.max(rest.lastIndexOf("\n"), rest.lastIndexOf("\r", rest.length - 2)) + 1;
      [lines, rest] = [lines + rest.slice(0, lineStart), rest.slice(lineStart)];
    }
  }
  const text = lines + rest;
  if (text !== "") yield { file, line, text, format: format ?? at(`${file}:1`, () => formatOf(text)) };
}

async function* textOf(source: Source): AsyncGenerator<string> {
  if (source.text !== undefined) return yield source.text;
  const codec = at(nameOf(source), () => codecFor(source.options.encoding));
  try {
    const stream = source.path === "-" ? process.stdin : createReadStream(source.path);
    for await (const bytes of stream) yield codec.decode(bytes as Buffer);
  } catch (error) {
    throw fileError(nameOf(source), error);
  }
  yield codec.decode();
}
