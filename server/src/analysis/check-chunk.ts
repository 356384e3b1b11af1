import { at } from "../errors.js";
import { type Chunk, placeOf, sentencesOf } from "./chunk.js";
import { type Basis, type FindingCode, findingsOf, judge, messageOfFinding } from "./verdicts.js";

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

/** The findings on a chunk's written tags. The basis needs a threshold of 0, and a loss whose answers are possible. */
export function checkChunk(basis: Basis, chunk: Chunk): Suspect[] {
  return sentencesOf(chunk, basis.tagset).flatMap((tokens) => {
    const { verdicts } = at(placeOf(chunk, tokens[0]), () => judge(basis, tokens));
    let index = 0;
    return findingsOf(verdicts, basis).map((finding) => {
      const { token, marginals, posterior } = finding.verdict;
      const likely = token.foreignTag === undefined ? [] : basis.tagset.resembling(token.foreignTag);
      index = tokens.indexOf(token, index);
      return {
        file: chunk.file,
        line: chunk.line + token.line,
        token: index + 1,
        form: token.form,
        code: finding.code,
        tag: token.tag ?? token.foreignTag ?? null,
        suggestion: likely[0] ?? marginals.find(({ tag }) => tag !== token.tag)?.tag ?? null,
        posterior: finding.code === "unlikely-tag" ? posterior : 0,
        message: messageOfFinding(finding, basis),
      };
    });
  });
}
