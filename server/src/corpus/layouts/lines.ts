import { kindOfMarkup } from "./markup.js";
import { skipSpace, trimEnd } from "../scan.js";
import type { Format } from "../sentence.js";

/** `content` holds tokens; `break` ends a sentence; `skip` is a comment, header or markup that a sentence runs across. */
export type LineKind = "content" | "break" | "skip";

/** `#` alone is a word in real corpora, so a comment needs the look of metadata. */
const COMMENT = /^#(?: ?[A-Za-z][\w.:-]*(?: [\w.:-]+)? ?=(?: |$)| (?:newdoc|newpar)\b)/;

export function kindOfLine(text: string, start: number, end: number, format: Format): LineKind {
  const first = skipSpace(text, start, end);
  if (first === end) return "break";
  const { layout, separator, header, quoted } = format;
  const lead = text[first];
  const mayBeSpecial =
    lead === "#" || lead === "-" || lead === separator || lead === '"' || lead === header?.[0];
  if (lead !== "<" && (layout === "tok" || !mayBeSpecial)) return "content";
  const line = text.slice(first, trimEnd(text, first, end));
  if (lead === "<") return kindOfMarkup(line) ?? "content";
  if (line === header) return "skip";
  if (line.startsWith("-DOCSTART-")) return "break";
  // A spreadsheet writes an empty row as bare separators.
  if (quoted && line.split(separator).every((cell) => cell === "" || cell === '""')) return "break";
  if (lead !== "#") return "content";
  const isComment =
    layout === "conllu" ||
    COMMENT.test(line) ||
    (format.formColumn > 1 && format.column !== 1 && !line.includes(separator)) ||
    (separator === "\t" && !line.includes("\t") && /^#+ \S+ \S/.test(line));
  return isComment ? "skip" : "content";
}
