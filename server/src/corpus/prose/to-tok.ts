import { toWord } from "../outputs.js";
import { splitParagraphs } from "./paragraphs.js";
import { tokenize } from "./tokenize.js";

/** Prose as `.tok`: a sentence a line. */
export function tokenizeText(text: string): string {
  return tokenize(text)
    .map((forms) => `${forms.map(toWord).join(" ")}\n`)
    .join("");
}

/** Tokenises prose that arrives in whole lines, with the same result as if it came at once. */
export async function* tokenizeStream(pieces: AsyncIterable<{ text: string }>): AsyncGenerator<string> {
  let unfinished = "";
  for await (const { text } of pieces) {
    const paragraphs = splitParagraphs(unfinished + text);
    unfinished = paragraphs.pop()!;
    yield paragraphs.map(tokenizeText).join("");
  }
  yield tokenizeText(unfinished);
}
