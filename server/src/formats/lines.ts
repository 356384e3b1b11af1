import { type Format } from "./sentence.js";
import { skipSpace } from "./scan.js";

/** `content` holds tokens; `break` ends a sentence; `skip` is a comment or markup that a sentence runs across. */
export type LineKind = "content" | "break" | "skip";

const MARKUP = /^<(?!unk>)(?:\/?[A-Za-z_][^<>\t]*|[?!][^\t]*)>\s*$/i;
const SENTENCE_MARKUP = /^<\/?(?:s|seg|sentence|p|doc|text)[\s>/]/i;
/** `#` alone is a word in real corpora, so a comment needs the look of metadata. */
const COMMENT = /^#(?: ?[A-Za-z][\w.:-]*(?: [\w.:-]+)? ?=(?:\s|$)| (?:newdoc|newpar)\b)/;

export function kindOfLine(text: string, start: number, end: number, format: Format): LineKind {
  const first = skipSpace(text, start, end);
  if (first === end) return "break";
  const lead = text[first];
  if (lead !== "#" && lead !== "<" && lead !== "-") return "content";
  const line = text.slice(first, end);
  if (lead === "<") return !MARKUP.test(line) ? "content" : SENTENCE_MARKUP.test(line) ? "break" : "skip";
  if (format.layout === "tok") return "content";
  if (lead === "-") return line.startsWith("-DOCSTART-") ? "break" : "content";
  const isComment =
    format.layout === "conllu" ||
    COMMENT.test(line) ||
    (format.separator === "\t" && !line.includes("\t") && (format.formColumn > 1 || /^#+ \S+ \S/.test(line)));
  return isComment ? "skip" : "content";
}
