import { type Batch, placeOf } from "../corpus/batch.js";
import type { LayerName } from "../corpus/layers.js";
import { forEachSentence } from "../corpus/read.js";
import type { Token } from "../corpus/sentence.js";
import { at, InputError } from "../errors.js";
import { batchesOf, nameOf, type Source } from "../project/source.js";
import {
  type Finding,
  type FindingCode,
  findingsOf,
  messageOfFinding,
  type TaggedToken,
  type Tagging,
  tagTokens,
} from "../tagger/findings.js";
import { otherTagsetIn, otherTextMessage } from "../tagger/fit.js";

export interface CheckListener {
  sentence?(sentence: TaggedToken[]): void;
  finding(finding: Finding, sentence: TaggedToken[], batch: Batch): void;
  /** A line that cannot be read, as `file:line: cause`. */
  fault(message: string): void;
}

/** An entry of `tagsure check --json`, and its message. */
export interface Suspect {
  file: string;
  line: number;
  token: number;
  form: string;
  code: FindingCode;
  /** Only under a model with layers. */
  layer?: LayerName;
  tag: string | null;
  suggestion: string | null;
  posterior: number;
  message: string;
}

/**
 * Streams the findings of a file: those that the editor underlines in it. In a file of another tagset one finding
 * stands for all. The result's note is about the file as a whole.
 */
export async function checkFile(
  source: Source,
  tagging: Tagging,
  listener: CheckListener,
): Promise<{ written: number; isOtherTagset: boolean; note?: string }> {
  const { tagset } = tagging;
  let [written, doubted] = [0, 0];
  for await (const batch of batchesOf(source, tagset)) {
    const other = batch.line === 1 ? otherTagsetIn(batch.text, batch.format, tagset) : undefined;
    const visit = (tokens: Token[]): void => {
      for (const { cells } of tokens)
        for (const { tag, foreignTag, isContext } of cells)
          written += Number(!isContext && (tag ?? foreignTag) !== undefined);
      const { taggedTokens } = at(placeOf(batch, tokens[0]), () =>
        tagTokens(tagging, tokens, { isBrief: true }),
      );
      if (!other) listener.sentence?.(taggedTokens);
      for (const finding of findingsOf(taggedTokens, tagging)) {
        doubted += Number(finding.code === "unlikely-tag");
        if (
          !other ||
          (finding.code === "unknown-tag" && finding.subject.cell.start === other.token.cells[0].start)
        )
          listener.finding(finding, taggedTokens, batch);
      }
    };
    forEachSentence(batch.text, batch.format, tagset, visit, (fault) =>
      listener.fault(`${placeOf(batch, fault)}: ${fault.message}`),
    );
    if (other)
      return { written, isOtherTagset: true, note: `${placeOf(batch, other.token)}: ${other.message}` };
  }
  const message = otherTextMessage(written, doubted);
  return { written, isOtherTagset: false, note: message && `${nameOf(source)}: ${message}` };
}

/** The written tags that the model doubts. A malformed line is an error, since a list that left it out would look complete. */
export async function suspectsIn(
  source: Source,
  tagging: Tagging,
  warn: (note: string) => void,
): Promise<Suspect[]> {
  const suspects: Suspect[] = [];
  let index = 0;
  const { written, note } = await checkFile(
    source,
    { ...tagging, threshold: 0 },
    {
      fault(message) {
        throw new InputError(message);
      },
      finding(finding, sentence, batch) {
        const { token } = finding.tagged;
        const { cell, marginals, posterior } = finding.subject;
        const likely =
          cell.foreignTag === undefined ? [] : tagging.tagset.of(cell.layer).resembling(cell.foreignTag);
        // Findings come in order, so in a long sentence the search goes on from the last one.
        index = sentence.indexOf(finding.tagged, index);
        if (index < 0) index = sentence.indexOf(finding.tagged);
        suspects.push({
          file: batch.file,
          line: batch.line + token.line,
          token: index + 1,
          form: token.form,
          code: finding.code,
          layer: cell.layer,
          tag: cell.tag ?? cell.foreignTag ?? null,
          suggestion: likely[0] ?? marginals.find(({ tag }) => tag !== cell.tag)?.tag ?? null,
          posterior: finding.code === "unlikely-tag" ? posterior : 0,
          message: messageOfFinding(finding, tagging),
        });
      },
    },
  );
  if (note !== undefined || written === 0) warn(note ?? `${nameOf(source)}: no written tag to check`);
  return suspects;
}
