import { readRow } from "./layouts/cells.js";
import { readInline } from "./layouts/inline.js";
import { kindOfLine } from "./layouts/lines.js";
import { forEachLine } from "./scan.js";
import type { Cell, Edit, Fault, Format, Reading, Token } from "./sentence.js";
import type { Tagset } from "./tagset.js";

/** Reads a file, or any stretch of it that `segments.ts` cut. It never throws: a bad line becomes a fault. */
export function read(text: string, format: Format, tagset: Tagset): Reading {
  const sentences: Token[][] = [];
  const faults: Fault[] = [];
  forEachSentence(
    text,
    format,
    tagset,
    (tokens) => sentences.push(tokens),
    (fault) => faults.push(fault),
  );
  return { sentences, faults };
}

/** Reads as `read` does, and hands each sentence over at once, so that its tokens can die young. */
export function forEachSentence(
  text: string,
  format: Format,
  tagset: Tagset,
  visit: (tokens: Token[]) => void,
  report: (fault: Fault) => void,
): void {
  let tokens: Token[] = [];
  const endSentence = (): void => {
    if (tokens.length === 0) return;
    visit(tokens);
    tokens = [];
  };
  forEachLine(text, (start, end, line) => {
    const kind = kindOfLine(text, start, end, format);
    if (kind === "content" && format.layout === "tok") {
      readInline(text, start, end, line, format, tagset, tokens, report);
    } else if (kind === "content") {
      const row = readRow(text, start, end, line, format, tagset);
      if (typeof row === "string") report({ line, start, end, message: row });
      else if (row) tokens.push(row);
    }
    if (kind === "break" || !format.multiline) endSentence();
  });
  endSentence();
}

/** The edit that writes a tag, or with `undefined` clears it. It touches nothing but the cell. */
export function tagEdit({ start, end, prefix, syntax }: Cell, tag: string | undefined): Edit {
  return { start, end, text: tag === undefined ? (prefix ? "" : syntax.blank) : prefix + syntax.spell(tag) };
}

/** The edits must be in order and must not overlap. */
export function applyEdits(text: string, edits: Iterable<Edit>): string {
  let result = "";
  let done = 0;
  for (const edit of edits) {
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}
