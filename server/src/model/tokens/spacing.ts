// What a treebank's text leaves unsaid about spaces.
import type { TreebankSentence } from "../../corpus/prose/treebank.js";

const CLOSING = /^[\p{Terminal_Punctuation}\p{Pe}\p{Pf}…]+$/u;
const OPENING = /^[\p{Ps}\p{Pi}]$/u;

/** Treebanks of languages without spaces often leave unsaid that none follows a sentence. */
export function isSpaced(sentences: readonly TreebankSentence[]): boolean {
  let balance = 0;
  for (const { text, tokens } of sentences)
    for (const { index } of tokens.slice(1)) balance += /\s/.test(text[index - 1]) ? 3 : -1;
  return balance >= 0;
}

/** Whether the text has spaces between nearly all its tokens, as if it had been made from them. */
export function isSpacedOut(sentences: readonly TreebankSentence[]): boolean {
  let balance = 0;
  for (const { text, tokens } of sentences) {
    for (const { form, index } of tokens.slice(1))
      if (CLOSING.test(form)) balance += /\s/.test(text[index - 1]) ? 1 : -20;
  }
  return balance > 0;
}

/** The sentence with its punctuation touching its words, as in most prose. */
export function closedUp(sentence: TreebankSentence): TreebankSentence {
  let [text, isQuoted, isAfterOpening] = ["", false, true];
  const tokens = sentence.tokens.map((token) => {
    const isQuote = token.form === '"';
    if (!isAfterOpening && !(isQuote ? isQuoted : CLOSING.test(token.form))) text += " ";
    if (isQuote) isQuoted = !isQuoted;
    isAfterOpening = isQuote ? isQuoted : OPENING.test(token.form);
    text += token.form;
    return { ...token, index: text.length - token.form.length };
  });
  return { ...sentence, text, tokens };
}
