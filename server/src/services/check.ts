import { type Batch, placeOf, visitSentences } from "../corpus/batch.js";
import { cellOf, type Token } from "../corpus/sentence.js";
import { at } from "../errors.js";
import {
  type FindingCode,
  findingsOf,
  messageOfFinding,
  type Tagging,
  tagTokens,
} from "../tagger/findings.js";

/** An entry of `tagsure check --json`, and its message. */
export interface Suspect {
  file: string;
  line: number;
  token: number;
  form: string;
  code: FindingCode;
  tag: string | null;
  suggestion: string | null;
  posterior: number;
  message: string;
}

/** Gathers the findings on one file's written tags. The tagging needs a threshold of 0, and a loss whose answers are possible. */
export class FileCheck {
  private readonly found: Suspect[] = [];
  private written = 0;
  private file = "";

  constructor(private readonly tagging: Tagging) {}

  add(batch: Batch): void {
    this.file = batch.file;
    visitSentences(batch, this.tagging.tagset, (tokens) => {
      for (const { tag, foreignTag } of tokens.map(cellOf))
        if ((tag ?? foreignTag) !== undefined) this.written++;
      for (const suspect of checkSentence(this.tagging, batch, tokens)) this.found.push(suspect);
    });
  }

  /** Where the file is in another tagset, its first unknown tag stands for all, and the note says so. */
  finish(): { found: Suspect[]; note?: string } {
    const { found, written, file, tagging } = this;
    if (written === 0) return { found, note: file === "" ? undefined : `${file}: no written tag to check` };
    const unknown = found.filter(({ code }) => code === "unknown-tag");
    const tags = [...new Set(unknown.map(({ tag }) => tag!))];
    const areSlips = tags.length < 5 && tags.every((tag) => tagging.tagset.resembling(tag).length > 0);
    if (unknown.length < 3 || unknown.length <= written / 2 || areSlips) return { found };
    return { found: [unknown[0]], note: `${file}:${unknown[0].line}: ${misfitMessage(tags)}` };
  }
}

export function misfitMessage(tags: readonly string[]): string {
  const some =
    tags
      .slice(0, 3)
      .map((tag) => tag.slice(0, 30))
      .join(", ") + (tags.length > 3 ? ", …" : "");
  return `the file's tags (${some}) do not fit the model; choose another --model or --column`;
}

function checkSentence(tagging: Tagging, batch: Batch, tokens: Token[]): Suspect[] {
  const { taggedTokens } = at(placeOf(batch, tokens[0]), () => tagTokens(tagging, tokens));
  let index = 0;
  return findingsOf(taggedTokens, tagging).map((finding) => {
    const { token, cell, marginals, posterior } = finding.tagged;
    const likely = cell.foreignTag === undefined ? [] : tagging.tagset.resembling(cell.foreignTag);
    index = tokens.indexOf(token, index);
    return {
      file: batch.file,
      line: batch.line + token.line,
      token: index + 1,
      form: token.form,
      code: finding.code,
      tag: cell.tag ?? cell.foreignTag ?? null,
      suggestion: likely[0] ?? marginals.find(({ tag }) => tag !== cell.tag)?.tag ?? null,
      posterior: finding.code === "unlikely-tag" ? posterior : 0,
      message: messageOfFinding(finding, tagging),
    };
  });
}
