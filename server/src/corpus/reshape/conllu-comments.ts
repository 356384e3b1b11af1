// The comments of a sentence that is split or joined.
import { hasSpaceAfter, placesIn } from "../prose/treebank.js";
import { addMisc, formOf, type Row, type Sentence, takeMisc, tokensOf } from "./conllu-sentence.js";
import { refuse } from "./reshaper.js";

const TEXT = /^(#\s*text\s*=\s*)(.*)/;
const SENT_ID = /^(#\s*sent_id\s*=\s*)(\S*)/;
const TRANSLATION = /^(#\s*(?:text_\w+|translit)\s*=\s*)(.*)/;

/** What stands after each token: by `# text` if that is true, and else by `SpaceAfter`. */
export function gapsOf({ comments, rows }: Sentence): Map<Row, string> {
  const tokens = tokensOf(rows);
  const text = valueOf(comments, TEXT) ?? "";
  const places = placesIn(text, tokens.map(formOf));
  const gapAfter = (token: Row, at: number): string =>
    places && at + 1 < tokens.length
      ? text.slice(places[at] + formOf(token).length, places[at + 1])
      : hasSpaceAfter(token.cells.MISC)
        ? " "
        : "";
  return new Map(tokens.map((token, at) => [token, gapAfter(token, at)]));
}

export function isTextTrue({ comments, rows }: Sentence): boolean {
  return !!placesIn(valueOf(comments, TEXT) ?? "", tokensOf(rows).map(formOf));
}

/** Writes `# text` anew, if the sentence has one. */
export function setText(sentence: Sentence, gaps: ReadonlyMap<Row, string>): void {
  const text = tokensOf(sentence.rows)
    .map((token) => formOf(token) + gaps.get(token)!)
    .join("");
  sentence.comments = sentence.comments.map((line) =>
    line.replace(TEXT, (_, key: string) => key + text.trimEnd()),
  );
}

/** The comments of a sentence's second part, which starts with `token`. Its id is one that the file does not have. */
export function commentsAfter(comments: readonly string[], token: Row, file: string): string[] {
  const taken = new Set(Array.from(file.matchAll(new RegExp(SENT_ID, "gm")), ([, , id]) => id));
  const freeId = (id: string): string => {
    let number = 2;
    while (taken.has(`${id}-${number}`)) number++;
    return `${id}-${number}`;
  };
  const own = comments.flatMap((line) => {
    const [, key, id] = SENT_ID.exec(line) ?? [];
    return key ? key + freeId(id) : TEXT.test(line) ? line : [];
  });
  return takeMisc(token, /^NewPar$/).length > 0 ? ["# newpar", ...own] : own;
}

/** The first sentence's id stands for both. Translations run on, and other comments are kept. */
export function joinedComments(first: Sentence, second: Sentence): string[] {
  const comments = [...first.comments];
  for (const line of second.comments) {
    if (/^#\s*newdoc\b/.test(line))
      refuse("The next sentence starts a new document, so they cannot be joined.");
    const [, key, translation] = TRANSLATION.exec(line) ?? [];
    const same = key ? comments.findIndex((other) => other.startsWith(key)) : -1;
    const isRepeated = [TEXT, SENT_ID].some(
      (kind) => kind.test(line) && valueOf(comments, kind) !== undefined,
    );
    if (same >= 0) comments[same] += ` ${translation}`;
    else if (/^#\s*newpar\b/.test(line)) addMisc(tokensOf(second.rows)[0], ["NewPar=Yes"]);
    else if (!isRepeated && !comments.includes(line)) comments.push(line);
  }
  return comments;
}

function valueOf(comments: readonly string[], key: RegExp): string | undefined {
  return comments.map((line) => key.exec(line)?.[2]).find((value) => value !== undefined);
}
