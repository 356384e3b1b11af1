import { type Cell, cellOf, exampleOf, type Token } from "../corpus/sentence.js";
import { Tagset, unknownTagMessage } from "../corpus/tagset.js";
import type { Model } from "../model/model.js";
import type { Settings } from "../protocol.js";
import { doubt, doubtMessage, percent } from "./audit.js";
import { type Cuts, decode, type DecodedSentence, impossibleMessage, type Marginal } from "./decode.js";
import { modelFor, type Models } from "./models.js";

/** All that decides what is said of a sentence, besides its text. */
export interface Tagging extends Pick<Settings, "loss" | "lambda" | "threshold" | "auditThreshold"> {
  models: Models;
  /** The one that suggests most tags. They all have its tagset. */
  model: Model;
  tagset: Tagset;
}

export function taggingFor(models: Models, { loss, lambda, threshold, auditThreshold }: Settings): Tagging {
  const { model } = models.suggesting;
  return { models, model, tagset: new Tagset(model.tags), loss, lambda, threshold, auditThreshold };
}

/** What the model says of one token. */
export interface TaggedToken {
  token: Token;
  /** Its cell in the layer that the model tags. */
  cell: Cell;
  /** The written tag, or else the suggestion. */
  tag: string | undefined;
  /** With a written tag left open, here and in `marginals`. */
  posterior: number;
  marginals: Marginal[];
  /** Why the sequence has probability zero, if this token is where it breaks. */
  impossible?: string;
}

type TagRange = Cuts & { from?: number; to?: number; isBrief?: boolean };

const NO_MARGINALS: Marginal[] = [];

export type FindingCode = "low-posterior" | "impossible-sequence" | "unlikely-tag" | "unknown-tag";

export interface Finding {
  code: FindingCode;
  tagged: TaggedToken;
}

/**
 * Tags the tokens `from` .. `to` - 1 of a sequence. Nothing is decoded where the model refuses a form. `isBrief`
 * gives marginals only to the tokens that can have a finding: most of a view's memory would go to the others'.
 */
export function tagTokens(
  tagging: Tagging,
  tokens: readonly Token[],
  { from = 0, to = tokens.length, isBrief = false, ...cuts }: TagRange = {},
): { taggedTokens: TaggedToken[]; decoded?: DecodedSentence } {
  const { model, models, threshold } = tagging;
  const shown = tokens.slice(from, to);
  if (tokens.some(({ form }) => model.refusalOf(form))) {
    const taggedTokens = shown.map((token) => {
      return {
        token,
        cell: cellOf(token),
        tag: cellOf(token).tag,
        posterior: 0,
        marginals: [],
        impossible: model.refusalOf(token.form),
      };
    });
    return { taggedTokens };
  }
  const example = exampleOf(tokens);
  const forms = cuts.cutBefore || cuts.cutAfter ? undefined : example.forms;
  const [suggesting, auditing] = [modelFor(models.suggesting, forms), modelFor(models.auditing, forms)];
  const decoded = decode(suggesting, example, cuts);
  const { tags, posteriors, impossible } = decoded.best(tagging);
  const taggedTokens = shown.map((token, index): TaggedToken => {
    const [cell, posterior] = [cellOf(token), posteriors[from + index]];
    const isPlain = cell.tag !== undefined || (isBrief && posterior >= threshold && impossible.length === 0);
    const marginals = isPlain ? NO_MARGINALS : decoded.marginals(from + index);
    return { token, cell, tag: tags[from + index], posterior, marginals, impossible: undefined };
  });
  const hasWritten = example.tags.some((tag) => tag !== undefined);
  const audited = hasWritten && auditing !== suggesting ? decode(auditing, example, cuts) : decoded;
  const openMarginals = audited.openMarginals(models.auditing.isLesson);
  taggedTokens.forEach((tagged, index) => {
    if (tagged.cell.tag === undefined) return;
    tagged.marginals = openMarginals(from + index);
    tagged.posterior = tagged.marginals.find(({ tag }) => tag === tagged.tag)?.probability ?? 0;
  });
  for (const index of [...impossible, ...audited.conflicts]) {
    const tagged = taggedTokens[Math.min(index, tokens.length - 1) - from];
    if (tagged) tagged.impossible = impossibleMessage(tags, index);
  }
  return { taggedTokens, decoded };
}

export function isOpen({ cell }: TaggedToken): boolean {
  return cell.tag === undefined && cell.foreignTag === undefined;
}

/** Whether the token has a tag to accept. */
export function isSuggested(tagged: TaggedToken): tagged is TaggedToken & { tag: string } {
  return isOpen(tagged) && tagged.tag !== undefined;
}

export function findingsOf(
  taggedTokens: readonly TaggedToken[],
  { threshold, auditThreshold }: Tagging,
): Finding[] {
  const findings: Finding[] = [];
  for (const tagged of taggedTokens) {
    const { cell, posterior, marginals, impossible } = tagged;
    if (cell.foreignTag !== undefined) findings.push({ code: "unknown-tag", tagged });
    else if (impossible !== undefined) findings.push({ code: "impossible-sequence", tagged });
    else if (cell.tag !== undefined && doubt(cell.tag, marginals, auditThreshold))
      findings.push({ code: "unlikely-tag", tagged });
    if (isSuggested(tagged) && posterior < threshold) findings.push({ code: "low-posterior", tagged });
  }
  return findings;
}

/** A concordance line. Right-to-left text is isolated, or the marks would enclose other words than the token. */
export function contextOf(taggedTokens: readonly TaggedToken[], index: number): string {
  const forms = (from: number, to: number): string[] =>
    taggedTokens.slice(Math.max(0, from), to).map(({ token }) => token.form);
  const line = (form: string): string =>
    [...forms(index - 4, index), `«${form}»`, ...forms(index + 1, index + 5)].join(" ");
  const { form } = taggedTokens[index].token;
  return /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{1e800}-\u{1efff}]/u.test(line(form))
    ? `\u2068${line(`\u2068${form}\u2069`)}\u2069`
    : line(form);
}

/** The other tags worth offering, the most probable first. */
export function rivalsOf({ tag, marginals }: TaggedToken): Marginal[] {
  const others = marginals.filter((marginal) => marginal.tag !== tag);
  return others.filter(({ probability }, rank) => rank === 0 || probability >= 0.02).slice(0, 4);
}

export function messageOfFinding({ code, tagged }: Finding, { tagset }: Tagging): string {
  const { cell, tag, posterior, marginals } = tagged;
  switch (code) {
    case "unknown-tag":
      return unknownTagMessage(cell.foreignTag!, tagset);
    case "impossible-sequence":
      return `This sequence has probability zero: ${tagged.impossible}`;
    case "unlikely-tag":
      return doubtMessage(tag!, { posterior, suggestion: marginals[0] });
    case "low-posterior": {
      const rivals = rivalsOf(tagged).map((rival) => `${rival.tag} (${percent(rival.probability)})`);
      return `${tag} (${percent(posterior)}) is uncertain${rivals.length > 0 ? `; it may be ${rivals.join(" or ")}` : ""}`;
    }
  }
}
