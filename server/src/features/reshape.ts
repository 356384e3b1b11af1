import type { Position } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { LayoutName } from "../corpus/format.js";
import { applyEdits, read } from "../corpus/read.js";
import { columnsReshaper } from "../corpus/reshape/columns.js";
import { conlluReshaper } from "../corpus/reshape/conllu.js";
import { type Excerpt, refuse, type Reshaper } from "../corpus/reshape/reshaper.js";
import { wordsReshaper } from "../corpus/reshape/words.js";
import type { Edit } from "../corpus/sentence.js";
import type { Analysis } from "../document/analysis.js";
import { windowAround } from "../document/window.js";
import type { Reshaping, ReshapeResult } from "../protocol.js";

const RESHAPERS: Partial<Record<LayoutName, Reshaper>> = {
  tok: wordsReshaper,
  columns: columnsReshaper,
  conllu: conlluReshaper,
};

/** Splits or joins the token or the sentence at the cursor. */
export function reshape(analysis: Analysis, position: Position, reshaping: Reshaping): ReshapeResult {
  const { version, format } = analysis.document;
  const reshaper =
    RESHAPERS[format.layout] ??
    refuse("Tokens and sentences can be split and joined only in CoNLL-U, .tok and plain columns.");
  const { excerpt, origin } = excerptAt(analysis, position);
  let reshaped;
  if (reshaping.kind === "splitToken") {
    const { form, offset = 0, mayBeMultiword } = reshaper.formAt(excerpt);
    const given =
      reshaping.parts ??
      (offset > 0 && offset < form.length ? [form.slice(0, offset), form.slice(offset)] : undefined);
    if (!given) return { version, question: { form, mayBeMultiword } };
    const parts = given.map((part) => part.trim());
    if (parts.length < 2 || parts.some((part) => /^$|\p{Cc}|^\p{M}/u.test(part)))
      refuse("A token is split into two or more parts, each of whole characters.");
    reshaped = reshaper.splitToken(excerpt, parts, !!reshaping.isMultiword);
  } else {
    reshaped = reshaper[reshaping.kind](excerpt);
  }
  const positionIn = (text: string, offset: number): Position => {
    const { line, character } = TextDocument.create("", "", 0, text).positionAt(offset);
    return { line: origin.line + line, character: character + (line === 0 ? origin.character : 0) };
  };
  const { start, end, text: newText } = narrowed(excerpt.text, reshaped);
  const range = { start: positionIn(excerpt.text, start), end: positionIn(excerpt.text, end) };
  return {
    version,
    edit: { range, newText },
    cursor: positionIn(applyEdits(excerpt.text, [reshaped]), reshaped.cursor),
  };
}

/** `origin` is where the excerpt starts, which is after any byte order mark. */
function excerptAt(
  { document, tagging: { tagset } }: Analysis,
  position: Position,
): { excerpt: Excerpt; origin: Position } {
  const { segments, format } = document;
  const own = windowAround(document, document.segmentAt(position), Infinity).segments;
  let text = own.map((segment) => segment.text).join("");
  for (let next = own.at(-1)!.index + 1, hasTokens = false; next < segments.length; next++) {
    text += segments[next].text;
    hasTokens ||= read(segments[next].text, format, tagset).sentences.length > 0;
    if (hasTokens && segments[next].closes) break;
  }
  const [{ line }] = own;
  const cursor = TextDocument.create("", "", 0, text).offsetAt({ ...position, line: position.line - line });
  const lineBreak = /\r\n|[\r\n]/.exec(text + segments[0].text)?.[0] ?? "\n";
  const mark = Number(line === 0 && text.startsWith("\uFEFF"));
  const file = (): string => document.text().replace(/^\uFEFF/, "");
  return {
    excerpt: { text: text.slice(mark), cursor: Math.max(0, cursor - mark), format, tagset, lineBreak, file },
    origin: { line, character: mark },
  };
}

/** Leaves out the whole lines that stay at the start, so that their hints and marks stay too. */
function narrowed(before: string, { start, end, text }: Edit): Edit {
  let same = 0;
  while (same < Math.min(text.length, end - start) && text[same] === before[start + same]) same++;
  same = text.slice(0, same).lastIndexOf("\n") + 1;
  return { start: start + same, end, text: text.slice(same) };
}
