import { toWord } from "../outputs.js";
import { tokenize, Tokenizer } from "./tokenize.js";

/** Prose as `.tok`: a sentence a line. */
export function tokenizeText(text: string): string {
  return toLines(tokenize(text));
}

/** Tokenises prose that arrives in pieces cut anywhere, in bounded memory and with the same result as if it came at once. */
export async function* tokenizeStream(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  const tokenizer = new Tokenizer();
  for await (const piece of pieces) yield toLines(tokenizer.add(piece));
  yield toLines(tokenizer.end());
}

function toLines(sentences: Iterable<string[]>): string {
  return Array.from(sentences, (forms) => `${forms.map(toWord).join(" ")}\n`).join("");
}
