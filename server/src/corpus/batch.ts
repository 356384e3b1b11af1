import { InputError } from "../errors.js";
import { forEachSentence } from "./read.js";
import type { Format, Token } from "./sentence.js";
import type { Tagset } from "./tagset.js";

/** Whole sentences of a file, as the command line and the workers take it in. */
export interface Chunk {
  file: string;
  /** The number of its first line, from 1. */
  line: number;
  text: string;
  format: Format;
}

/** `file:line` of a token or a problem. */
export function placeOf(chunk: Chunk, { line }: { line: number }): string {
  return `${chunk.file}:${chunk.line + line}`;
}

/** A malformed line is an error here, since output that left it out would look complete. */
export function visitSentences(chunk: Chunk, tagset: Tagset, visit: (tokens: Token[]) => void): void {
  forEachSentence(chunk.text, chunk.format, tagset, visit, (problem) => {
    throw new InputError(`${placeOf(chunk, problem)}: ${problem.message}`);
  });
}
