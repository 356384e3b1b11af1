import { InputError } from "../../errors.js";
import type { Format } from "../format.js";
import type { Edit } from "../sentence.js";
import { quote, type Tagset } from "../tagset.js";

/** The sentence at the cursor and the one after it, from the start of a line. */
export interface Excerpt {
  text: string;
  cursor: number;
  format: Format;
  tagset: Tagset;
  lineBreak: string;
  /** The whole file, which is long to put together. */
  file(): string;
}

/** An edit of an excerpt, and where the cursor stands after it. */
export interface Reshaped extends Edit {
  cursor: number;
}

/** Moves the ends of tokens and sentences in one layout. Each throws an input error where it cannot. */
export interface Reshaper {
  /** The form at the cursor, and how much of it lies before the cursor if that is inside it. */
  formAt(excerpt: Excerpt): { form: string; offset?: number; mayBeMultiword: boolean };
  splitToken(excerpt: Excerpt, parts: readonly string[], isMultiword: boolean): Reshaped;
  /** Joins the token at the cursor and the next. */
  joinTokens(excerpt: Excerpt): Reshaped;
  /** Starts a sentence with the token at the cursor. */
  splitSentence(excerpt: Excerpt): Reshaped;
  /** Joins the sentence at the cursor and the next. */
  joinSentences(excerpt: Excerpt): Reshaped;
}

export const REFUSALS = {
  noToken: "Put the cursor on a token first.",
  lastToken: "This token ends its sentence, so there is none to join it with.",
  firstToken:
    "This token starts its sentence already. Put the cursor on the token that should start a new one.",
  lastSentence: "This is the last sentence, so there is none to join it with.",
  markup: "Markup or a comment stands between the two, and would be lost.",
};

export function refuse(message: string): never {
  throw new InputError(message);
}

export function notSpeltMessage(form: string): string {
  return `The parts do not spell ${quote(form)}. Only a multiword token of CoNLL-U may have other words.`;
}
