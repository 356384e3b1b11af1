import { tokenize } from "../formats/tokenize.js";

/** Prose as `.tok`: a sentence a line. */
export function tokenizeText(text: string): string {
  return tokenize(text)
    .map((forms) => `${forms.join(" ")}\n`)
    .join("");
}
