import {
  type CodeAction,
  CodeActionKind,
  type Range,
  type TextEdit,
  type WorkspaceEdit,
} from "vscode-languageserver";
import { describeTags } from "../corpus/layers.js";
import { type Edit, endOf } from "../corpus/sentence.js";
import { cellEdits } from "../corpus/write.js";
import type { Analysis } from "../document/analysis.js";
import { comparePositions } from "../document/document.js";
import { ADD_TAG, MARK_INTENDED } from "../protocol.js";
import { percent } from "../tagger/audit.js";
import { markFor } from "../tagger/evidence/audited.js";
import { type Finding, isDoubt, rivalsOf, type TaggedToken, type Tagging } from "../tagger/findings.js";
import { diagnosticOf, misfitOf } from "./diagnostics.js";
import { withVotes } from "./disputes.js";
import { newTagIn } from "./new-tags.js";
import { changesTo, hasOpenCell, isAnalysed, tagFor } from "../tagger/token-tag.js";
import { selectionFixes, spanFixes } from "./span-fixes.js";
import { splitLine } from "./unsplit.js";

export interface FixContext {
  /** Wraps edits of this document for the client. */
  wrap: (edits: TextEdit[]) => WorkspaceEdit;
  /** Whether there is a folder in which a tagsure.json could take a new tag, or have intended ones beside it. */
  canAddTags: boolean;
}

/** A menu for a large selection would be of no use. */
const MAX_SEGMENTS = 50;
const MAX_ANALYSES = 4;

type Fix = [title: string, edits: Edit[]];

export function quickFixes(analysis: Analysis, range: Range, { wrap, canAddTags }: FixContext): CodeAction[] {
  const { document, tagging } = analysis;
  const addTag = (tag: string): CodeAction[] => {
    const title = `Add the tag ${tag} to tagsure.json`;
    const command = { title, command: ADD_TAG, arguments: [document.uri, tag] };
    return canAddTags && tagging.model.data ? [{ title, kind: CodeActionKind.QuickFix, command }] : [];
  };
  const intend = (finding: Finding): CodeAction[] => {
    const mark = markFor(finding);
    // The one finding of a file in another tagset stands for all, and no mark settles it.
    if (!canAddTags || mark === undefined || misfitOf(analysis)) return [];
    const { tag, foreignTag } = finding.subject.cell;
    const title = `Mark ${tag ?? foreignTag} as intended here`;
    const command = { title, command: MARK_INTENDED, arguments: [document.uri, mark] };
    return [{ title, kind: CodeActionKind.QuickFix, command }];
  };
  const fix = (title: string, edits: TextEdit[]): CodeAction => {
    return { title, kind: CodeActionKind.QuickFix, edit: wrap(edits) };
  };
  const forTokens = document
    .segmentsIn(range)
    .slice(0, MAX_SEGMENTS)
    .flatMap((segment) => {
      const { rangeOf } = segment.locator();
      const { findings, taggedTokens } = analysis.view(segment);
      const touches = (start: number, end: number): boolean => overlap(rangeOf(start, end), range);
      const touched = taggedTokens.filter(({ token }) => touches(token.start, endOf(token)));
      const forFindings = findings
        .filter((finding) => touched.some((each) => isAbout(finding, each, taggedTokens)))
        .flatMap((finding) => {
          const { foreignTag, layer = "upos" } = finding.subject.cell;
          const diagnostics = [diagnosticOf(analysis, segment, finding, rangeOf)];
          const { tagged, code } = finding;
          const isWhole = isAnalysed(tagged) && code !== "unknown-tag";
          const isRepeat =
            findings.find((each) => each.tagged === tagged && each.code !== "unknown-tag") !== finding;
          const solved = (): TaggedToken =>
            analysis.solve(segment).centre.taggedTokens[taggedTokens.indexOf(tagged)];
          const fixes =
            isWhole && isRepeat
              ? []
              : code === "disputed"
                ? disputeFixes(solved(), tagging)
                : isWhole
                  ? analysisFixes(solved())
                  : fixesFor(analysis, finding);
          const isOfSpan = tagged.span && code !== "inconsistent-tag";
          const actions = isOfSpan
            ? spanFixes(analysis, rangeOf(tagged.token.start, tagged.token.end).start).map((each) =>
                fix(...each),
              )
            : withRival(finding, fixes).map(([title, edits]) =>
                fix(
                  title,
                  edits.map(({ start, end, text }) => ({ range: rangeOf(start, end), newText: text })),
                ),
              );
          return [
            ...actions,
            ...(foreignTag === undefined || layer !== "upos" ? [] : addTag(foreignTag)),
            ...intend(finding),
          ].map((action) => ({
            ...action,
            diagnostics,
          }));
        });
      const newTags = touched.flatMap((tagged) => newTagIn(analysis, segment, tagged) ?? []).flatMap(addTag);
      const split = segment.opens && segment.closes ? splitLine(analysis, segment) : undefined;
      const forProse =
        split && overlap(split.range, range) ? [fix("Split this line into tokens", [split])] : [];
      return [...forFindings, ...newTags, ...forProse];
    });
  return [...forTokens, ...selectionFixes(analysis, range).map((each) => fix(...each))];
}

/** A doubt about a span is about each of its tokens. */
function isAbout(finding: Finding, token: TaggedToken, sentence: TaggedToken[]): boolean {
  const last = isDoubt(finding) && token.span ? sentence[sentence.indexOf(token) + token.span.last] : token;
  return finding.tagged === last;
}

/** The tag that the same words have elsewhere comes first, once. */
function withRival({ rival, tagged, subject }: Finding, fixes: Fix[]): Fix[] {
  if (!rival) return fixes;
  const edits = cellEdits(tagged.token, [[subject.cell, rival.tag]]);
  const others = fixes.filter(([, each]) => JSON.stringify(each) !== JSON.stringify(edits));
  return [[`Change to ${rival.tag}, as elsewhere`, edits], ...others];
}

function disputeFixes(tagged: TaggedToken, tagging: Tagging): Fix[] {
  return withVotes(tagged, tagging, []).map(({ tag, label = tag, by }) => [
    `Confirm ${label} (${by!.join(", ")})`,
    cellEdits(tagged.token, changesTo(tagged, tag, true)),
  ]);
}

function analysisFixes(tagged: TaggedToken): Fix[] {
  return tagged.analyses!.slice(0, MAX_ANALYSES).flatMap(({ tags, probability }): Fix[] => {
    const changes = changesTo(tagged, tagFor(tagged, tags), false);
    const title = `${hasOpenCell(tagged) ? "Confirm" : "Change to"} ${describeTags(tags)} (${percent(probability)})`;
    return changes.length > 0 ? [[title, cellEdits(tagged.token, changes)]] : [];
  });
}

function fixesFor({ document, tagging }: Analysis, { code, tagged, subject }: Finding): Fix[] {
  const { cell, tag, posterior, marginals } = subject;
  const write = (verb: string, tag: string, probability?: number): Fix => [
    `${verb} ${tag}${probability === undefined ? "" : ` (${percent(probability)})`}`,
    cellEdits(tagged.token, [[cell, tag]]),
  ];
  if (code === "unknown-tag") {
    const tags = new Set([
      ...tagging.tagset
        .of(cell.layer)
        .resembling(cell.foreignTag ?? cell.tag!)
        .slice(0, 3),
      ...(cell.tag === undefined
        ? tag === undefined
          ? []
          : [tag]
        : marginals.slice(0, 1).map(({ tag }) => tag)),
    ]);
    const fixes = [...tags].filter((other) => other !== cell.tag).map((other) => write("Change to", other));
    const { suffixes, separator } = document.format;
    const escaping = { start: cell.start, end: cell.start, text: "\\" };
    return suffixes && cell.prefix === separator
      ? [...fixes, ["Read it as part of the word", [escaping]]]
      : fixes;
  }
  const verb = cell.tag === undefined ? "Confirm" : "Change to";
  const rivals = rivalsOf(subject).map((rival) => write(verb, rival.tag, rival.probability));
  if (cell.tag !== undefined)
    return [...rivals, ["Clear the tag", cellEdits(tagged.token, [[cell, undefined]])]];
  return tag === undefined ? [] : [write(verb, tag, posterior), ...rivals];
}

function overlap(a: Range, b: Range): boolean {
  return comparePositions(a.start, b.end) <= 0 && comparePositions(b.start, a.end) <= 0;
}
