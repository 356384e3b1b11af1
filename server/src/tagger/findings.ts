import type { Token } from "../corpus/sentence.js";
import { Tagset, unknownTagMessage } from "../corpus/tagset.js";
import type { Model } from "../model/model.js";
import { missingSymbol } from "../model/table.js";
import type { Settings } from "../protocol.js";
import { doubt, doubtMessage, percent } from "./audit.js";
import { type Decoding, impossibleMessage, type Marginal, Tagger } from "./tagger.js";

/** All that decides what is said of a sentence, besides its text. A change makes a new one, so caches compare by identity. */
export interface Basis extends Pick<Settings, "loss" | "lambda" | "threshold" | "auditThreshold"> {
  tagger: Tagger;
  tagset: Tagset;
  /** Whether the model was adapted to the text that it is judging. */
  isLesson: boolean;
}

export function basisFor(
  model: Model,
  { loss, lambda, threshold, auditThreshold }: Settings,
  isLesson: boolean,
): Basis {
  return {
    tagger: new Tagger(model),
    tagset: new Tagset(model.tags),
    loss,
    lambda,
    threshold,
    auditThreshold,
    isLesson,
  };
}

/** What the model says of one token. */
export interface Verdict {
  token: Token;
  /** The written tag, or else the suggestion. */
  tag: string | undefined;
  /** With a written tag left open, here and in `marginals`. */
  posterior: number;
  marginals: Marginal[];
  /** Why the sequence has probability zero, if this token is where it breaks. */
  impossible?: string;
}

const NO_MARGINALS: Marginal[] = [];

export type FindingCode = "low-posterior" | "impossible-sequence" | "unlikely-tag" | "unknown-tag";

export interface Finding {
  code: FindingCode;
  verdict: Verdict;
}

/**
 * Judges the tokens `from` .. `to` - 1 of a sequence. If it returns a decoding, the tagger is left loaded
 * with the sequence; there is none where a table model lacks a symbol. `isBrief` gives marginals only to
 * the tokens that can have a finding: most of a view's memory would go to those of the others.
 */
export function judge(
  { tagger, loss, lambda, threshold, isLesson }: Basis,
  tokens: readonly Token[],
  { from = 0, to = tokens.length, cutBefore = false, cutAfter = false, isBrief = false } = {},
): { verdicts: Verdict[]; decoding?: Decoding } {
  const { model } = tagger;
  const shown = tokens.slice(from, to);
  if (model.kind === "table" && !tokens.every(({ form }) => model.knows(form))) {
    const verdicts = shown.map((token) => {
      const impossible = model.knows(token.form) ? undefined : missingSymbol(token.form);
      return { token, tag: token.tag, posterior: 0, marginals: [], impossible };
    });
    return { verdicts };
  }
  const decoding = tagger.load({ ...tagger.sequenceOf(tokens), cutBefore, cutAfter }).decode(loss, lambda);
  const marginalsOf = tagger.openMarginals(isLesson);
  const verdicts = shown.map((token, index): Verdict => {
    const tag = decoding.tags[from + index];
    const isWritten = token.tag !== undefined;
    const isPlain =
      !isWritten && decoding.posteriors[from + index] >= threshold && decoding.impossible.length === 0;
    const marginals = isBrief && isPlain ? NO_MARGINALS : marginalsOf(from + index);
    const posterior = isWritten
      ? (marginals.find((marginal) => marginal.tag === tag)?.probability ?? 0)
      : decoding.posteriors[from + index];
    return { token, tag, posterior, marginals, impossible: undefined };
  });
  for (const index of decoding.impossible) {
    const verdict = verdicts[Math.min(index, tokens.length - 1) - from];
    if (verdict) verdict.impossible = impossibleMessage(decoding.tags, index);
  }
  return { verdicts, decoding };
}

export function isOpen({ token }: Verdict): boolean {
  return token.tag === undefined && token.foreignTag === undefined;
}

/** Whether the token has a tag to accept. */
export function isSuggested(verdict: Verdict): verdict is Verdict & { tag: string } {
  return isOpen(verdict) && verdict.tag !== undefined;
}

export function findingsOf(verdicts: readonly Verdict[], { threshold, auditThreshold }: Basis): Finding[] {
  const findings: Finding[] = [];
  for (const verdict of verdicts) {
    const { token, posterior, marginals, impossible } = verdict;
    if (token.foreignTag !== undefined) findings.push({ code: "unknown-tag", verdict });
    else if (impossible !== undefined) findings.push({ code: "impossible-sequence", verdict });
    else if (token.tag !== undefined && doubt(token.tag, marginals, auditThreshold))
      findings.push({ code: "unlikely-tag", verdict });
    if (isSuggested(verdict) && posterior < threshold) findings.push({ code: "low-posterior", verdict });
  }
  return findings;
}

/** A concordance line. */
export function contextOf(verdicts: readonly Verdict[], index: number): string {
  const forms = (from: number, to: number): string[] =>
    verdicts.slice(Math.max(0, from), to).map(({ token }) => token.form);
  return [...forms(index - 4, index), `«${verdicts[index].token.form}»`, ...forms(index + 1, index + 5)].join(
    " ",
  );
}

/** The other tags worth offering, the most probable first. */
export function rivalsOf({ tag, marginals }: Verdict): Marginal[] {
  const others = marginals.filter((marginal) => marginal.tag !== tag);
  return others.filter(({ probability }, rank) => rank === 0 || probability >= 0.02).slice(0, 4);
}

export function messageOfFinding({ code, verdict }: Finding, { tagset }: Basis): string {
  const { token, tag, posterior, marginals } = verdict;
  switch (code) {
    case "unknown-tag":
      return unknownTagMessage(token.foreignTag!, tagset);
    case "impossible-sequence":
      return `This sequence has probability zero: ${verdict.impossible}`;
    case "unlikely-tag":
      return doubtMessage(tag!, { posterior, suggestion: marginals[0] });
    case "low-posterior": {
      const rivals = rivalsOf(verdict).map((rival) => `${rival.tag} (${percent(rival.probability)})`);
      return `${tag} (${percent(posterior)}) is uncertain${rivals.length > 0 ? `; it may be ${rivals.join(" or ")}` : ""}`;
    }
  }
}
