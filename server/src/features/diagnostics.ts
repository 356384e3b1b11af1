import { type Diagnostic, DiagnosticSeverity, type Position } from "vscode-languageserver";
import { read } from "../corpus/read.js";
import { cellOf } from "../corpus/sentence.js";
import type { Analysis, Work } from "../document/analysis.js";
import { comparePositions, type Segment } from "../document/document.js";
import { outwardFrom } from "../document/order.js";
import type { Status } from "../protocol.js";
import { type Finding, messageOfFinding } from "../tagger/findings.js";

/** VS Code draws no more squiggles than this in a file. */
export const MAX_DIAGNOSTICS = 500;

const SEVERITIES = {
  "low-posterior": DiagnosticSeverity.Information,
  "unlikely-tag": DiagnosticSeverity.Warning,
  "impossible-sequence": DiagnosticSeverity.Warning,
  "unknown-tag": DiagnosticSeverity.Warning,
  format: DiagnosticSeverity.Error,
};

export type Counts = NonNullable<Status["counts"]>;

/** Sweeps the file outward from `focus`. It adds to `found` as it goes, so a slow sweep can be shown early. */
export function* sweep(analysis: Analysis, focus: Position, found: Diagnostic[]): Work<Counts> {
  const { document } = analysis;
  const counts = { tokens: 0, confirmed: 0, uncertain: 0, suspect: 0, unlisted: 0 };
  const misfit = misfitOf(analysis);
  if (misfit) found.push(misfit);
  let total = found.length;
  let step = 0;
  for (const segment of outwardFrom(document.segments, document.segmentAt(focus))) {
    const { tokens, confirmed, uncertain, suspect, foreign, faults } = analysis.summary(segment);
    const listable = uncertain.length + suspect + faults + (misfit ? 0 : foreign);
    counts.tokens += tokens;
    counts.confirmed += confirmed;
    counts.uncertain += uncertain.length;
    counts.suspect += suspect + foreign;
    total += listable;
    if (listable > 0 && found.length < MAX_DIAGNOSTICS) {
      const own = diagnosticsOf(analysis, segment).filter(({ code }) => !misfit || code !== "unknown-tag");
      found.push(...own.slice(0, MAX_DIAGNOSTICS - found.length));
    }
    if (tokens > 50 || ++step % 8 === 0) yield;
  }
  return { ...counts, unlisted: total - found.length };
}

/** In the order of the file. The first one says how many are left out. */
export function listing(found: readonly Diagnostic[], unlisted = 0): Diagnostic[] {
  const [first, ...rest] = found.toSorted((a, b) => comparePositions(a.range.start, b.range.start));
  if (!first) return [];
  const note = ` (${unlisted} more in this file are not listed; those near the view are)`;
  return [unlisted > 0 ? { ...first, message: `${first.message as string}${note}` } : first, ...rest];
}

export function diagnosticsOf(analysis: Analysis, segment: Segment): Diagnostic[] {
  const { findings, faults } = analysis.view(segment);
  const { rangeOf } = segment.locator();
  return [
    ...faults.map(({ start, end, message }) => diagnostic("format", rangeOf(start, end), message)),
    ...findings.map((finding) => diagnosticOf(analysis, finding, rangeOf)),
  ];
}

export function diagnosticOf(
  { tagging }: Analysis,
  finding: Finding,
  rangeOf: (start: number, end: number) => Diagnostic["range"],
): Diagnostic {
  const { token, cell } = finding.tagged;
  const isWritten = cell.tag !== undefined || cell.foreignTag !== undefined;
  // An inline tag is marked with its form. In a row, other cells may stand between the two.
  const start = isWritten && cell.start !== token.end ? cell.start : token.start;
  return diagnostic(
    finding.code,
    rangeOf(start, isWritten ? cell.end : token.end),
    messageOfFinding(finding, tagging),
  );
}

export function diagnostic(
  code: keyof typeof SEVERITIES,
  range: Diagnostic["range"],
  message: string,
): Diagnostic {
  return { range, code, message, severity: SEVERITIES[code], source: "tagsure" };
}

/** One diagnostic in place of thousands, where the tags at the start of the file are of another tagset. */
export function misfitOf({ document, tagging: { tagset } }: Analysis): Diagnostic | undefined {
  const tokens = read(document.text(8192).slice(0, 8192), document.format, tagset).sentences.flat();
  const cells = tokens.map(cellOf);
  const foreign = cells.filter(({ foreignTag }) => foreignTag !== undefined);
  if (foreign.length <= cells.filter(({ tag }) => tag !== undefined).length) return undefined;
  const strange = [...new Set(foreign.map(({ foreignTag }) => foreignTag!))].filter(
    (tag) => tagset.resembling(tag).length === 0,
  );
  if (strange.length < 3) return undefined;
  const { start } = tokens[cells.indexOf(foreign[0])];
  let [segment, offset] = [document.segments[0], 0];
  while (offset + segment.text.length <= start)
    [offset, segment] = [offset + segment.text.length, document.segments[segment.index + 1]];
  const message = `The file's tags (${strange.slice(0, 3).join(", ")}) do not fit the model; select another model or column`;
  return diagnostic(
    "unknown-tag",
    segment.locator().rangeOf(start - offset, foreign[0].end - offset),
    message,
  );
}
