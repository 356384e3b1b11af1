import { isParagraph, unwrap } from "./paragraphs.js";
import { sentencesOf } from "./sentences.js";
import { LONGEST_JOINED, type Piece, tokensOf } from "./tokens.js";

const LINE_BREAK = /\r\n|[\n\v\f\r\x85\u2028]/;
/** Control characters part words, and so does a zero-width space outside an address. */
const SPACE = /[\p{Cc}\ufeff]|\u200b(?<!:\/\/\S{1,200})/gu;
/** A longer line is read in parts. No sentence is longer, so each is within the tagger's limit. */
const LONGEST_LINE = 1_000_000;
const CLINGING =
  /(?:\p{L}{2}|\d)(?:[,;]|[!?]{1,5})["”’)]?$|\p{L}(?:n['’]t|['’](?:ll|re|ve))$|^(?:I['’][md]|(?:[Ii]t|[Tt]hat|[Ss]?[Hh]e|[Ww]hat|[Tt]here|[Ll]et)['’]s)$/u;

/** Splits prose into sentences of tokens, by the conventions of the English Web Treebank. */
export function tokenize(text: string): string[][] {
  const tokenizer = new Tokenizer();
  return [...tokenizer.add(text), ...tokenizer.end()];
}

/** Takes prose in pieces that are cut anywhere, and yields each sentence once more text cannot change it. */
export class Tokenizer {
  private paragraph: string[] = [];
  private line = "";
  private isAfterReturn = false;

  *add(text: string): Generator<string[]> {
    const rest = this.isAfterReturn ? text.replace(/^\n/, "") : text;
    if (text !== "") this.isAfterReturn = text.endsWith("\r");
    for (const [index, part] of rest.replaceAll("\u2029", "\v\v").split(LINE_BREAK).entries()) {
      if (index > 0) yield* this.endLine();
      this.line += part;
      while (this.line.length > LONGEST_LINE) yield* this.shortenLine();
    }
  }

  *end(): Generator<string[]> {
    yield* this.endLine();
    yield* this.endParagraph();
  }

  private *endLine(): Generator<string[]> {
    this.paragraph.push(this.line.replace(SPACE, " ").trimEnd());
    this.line = "";
    if (isParagraph(this.paragraph)) yield* this.endParagraph();
  }

  private *endParagraph(): Generator<string[]> {
    for (const line of unwrap(this.paragraph.splice(0))) yield* sentencesOf(line).map(formsOf);
  }

  /** Holds back the last two sentences, since the cut may have misled their rules; failing those, the last token. */
  private *shortenLine(): Generator<string[]> {
    yield* this.endParagraph();
    const head = this.line.slice(0, LONGEST_LINE).replace(/[\ud800-\udbff]$/, "");
    const sentences = sentencesOf(head.replace(SPACE, " "));
    const [first = []] = sentences;
    const held =
      sentences.splice(Math.max(1, sentences.length - 2))[0] ?? first.splice(Math.max(1, first.length - 1));
    this.line = this.line.slice(held[0]?.index ?? head.length);
    yield* sentences.map(formsOf);
  }
}

/** Whether a line of tokens reads as prose that nobody has tokenised: punctuation or clitics cling to its words. */
export function looksLikeProse(forms: readonly string[]): boolean {
  if (forms.length < 2 || forms.some((form) => /^[.,!?]+$|^n['’]t$/.test(form))) return false;
  if (forms.some((form) => CLINGING.test(form) && !/&#?\w+;|:\/\//.test(form))) return true;
  const last = forms[forms.length - 1].slice(-LONGEST_JOINED);
  return /[\p{L}\d)"”%]{2}\.+["”’)\]]?$/u.test(last) && tokensOf(last).length > 1;
}

function formsOf(sentence: readonly Piece[]): string[] {
  return sentence.map(({ form }) => form);
}
