import {
  type CodeAction,
  CodeActionKind,
  type Range,
  type TextEdit,
  type WorkspaceEdit,
} from "vscode-languageserver";
import { tagEdit } from "../corpus/read.js";
import { type Edit, endOf } from "../corpus/sentence.js";
import type { Analysis } from "../document/analysis.js";
import { comparePositions } from "../document/document.js";
import { ADD_TAG } from "../protocol.js";
import { percent } from "../tagger/audit.js";
import { type Finding, rivalsOf } from "../tagger/findings.js";
import { diagnosticOf } from "./diagnostics.js";
import { newTagIn } from "./new-tags.js";
import { splitLine } from "./unsplit.js";

export interface FixContext {
  /** Wraps edits of this document for the client. */
  wrap: (edits: TextEdit[]) => WorkspaceEdit;
  /** Whether there is a folder in which a tagsure.json could take a new tag. */
  canAddTags: boolean;
}

/** A menu for a large selection would be of no use. */
const MAX_SEGMENTS = 50;

export function quickFixes(analysis: Analysis, range: Range, { wrap, canAddTags }: FixContext): CodeAction[] {
  const { document, tagging } = analysis;
  const addTag = (tag: string): CodeAction[] => {
    const title = `Add the tag ${tag} to tagsure.json`;
    const command = { title, command: ADD_TAG, arguments: [document.uri, tag] };
    return canAddTags && tagging.model.data ? [{ title, kind: CodeActionKind.QuickFix, command }] : [];
  };
  const fix = (title: string, edit: TextEdit): CodeAction => {
    return { title, kind: CodeActionKind.QuickFix, edit: wrap([edit]) };
  };
  return document
    .segmentsIn(range)
    .slice(0, MAX_SEGMENTS)
    .flatMap((segment) => {
      const { rangeOf } = segment.locator();
      const { findings, taggedTokens } = analysis.view(segment);
      const touches = (start: number, end: number): boolean => overlap(rangeOf(start, end), range);
      const touched = taggedTokens.filter(({ token }) => touches(token.start, endOf(token)));
      const forFindings = findings
        .filter(({ tagged }) => touched.includes(tagged))
        .flatMap((finding) => {
          const { foreignTag } = finding.tagged.cell;
          const diagnostics = [diagnosticOf(analysis, finding, rangeOf)];
          const actions = fixesFor(analysis, finding).map(([title, { start, end, text }]) =>
            fix(title, { range: rangeOf(start, end), newText: text }),
          );
          return [...actions, ...(foreignTag === undefined ? [] : addTag(foreignTag))].map((action) => ({
            ...action,
            diagnostics,
          }));
        });
      const newTags = touched.flatMap((tagged) => newTagIn(analysis, segment, tagged) ?? []).flatMap(addTag);
      const split = segment.opens && segment.closes ? splitLine(analysis, segment) : undefined;
      const forProse =
        split && overlap(split.range, range) ? [fix("Split this line into tokens", split)] : [];
      return [...forFindings, ...newTags, ...forProse];
    });
}

function fixesFor({ document, tagging }: Analysis, { code, tagged }: Finding): [string, Edit][] {
  const { cell, tag, posterior } = tagged;
  const write = (verb: string, tag: string, probability?: number): [string, Edit] => [
    `${verb} ${tag}${probability === undefined ? "" : ` (${percent(probability)})`}`,
    tagEdit(cell, tag),
  ];
  if (code === "unknown-tag") {
    const tags = new Set([
      ...tagging.tagset.resembling(cell.foreignTag!).slice(0, 3),
      ...(tag === undefined ? [] : [tag]),
    ]);
    const fixes = [...tags].map((other) => write("Change to", other));
    const { suffixes, separator } = document.format;
    const escaping = { start: cell.start, end: cell.start, text: "\\" };
    return suffixes && cell.prefix === separator
      ? [...fixes, ["Read it as part of the word", escaping]]
      : fixes;
  }
  const verb = cell.tag === undefined ? "Confirm" : "Change to";
  const rivals = rivalsOf(tagged).map((rival) => write(verb, rival.tag, rival.probability));
  if (cell.tag !== undefined) return [...rivals, ["Clear the tag", tagEdit(cell, undefined)]];
  return tag === undefined ? [] : [write(verb, tag, posterior), ...rivals];
}

function overlap(a: Range, b: Range): boolean {
  return comparePositions(a.start, b.end) <= 0 && comparePositions(b.start, a.end) <= 0;
}
