import { LRUCache } from "lru-cache";
import type { Position } from "vscode-languageserver";
import { read } from "../corpus/read.js";
import { endOf, type Fault, type Token } from "../corpus/sentence.js";
import { InputError } from "../errors.js";
import { wordNumber } from "../model/counts/words.js";
import type { DecodedSentence } from "../tagger/decode.js";
import { type Audit, auditedFindings } from "../tagger/evidence/audited.js";
import {
  type Finding,
  isDoubt,
  type TaggedCell,
  type TaggedToken,
  type Tagging,
  tagTokens,
} from "../tagger/findings.js";
import { type Doubts, doubtsIn } from "../tagger/progress.js";
import { hasOpenCell, sureness } from "../tagger/token-tag.js";
import { type CorpusDocument, type Derived, isStale, type Segment } from "./document.js";
import type { OpenMerge } from "./merge.js";
import { isCut, MARGIN, type Window, windowAround } from "./window.js";

/** Long work yields often, so that whoever runs it can let other things in, or give up. */
export type Work<T> = Generator<void, T>;

/** What is shown of one segment. Only the tokens that can have a finding hold their marginals. */
export interface View {
  taggedTokens: TaggedToken[];
  findings: Finding[];
  /** The tokens that the review keys visit. */
  stops: TaggedToken[];
  faults: Fault[];
}

/** The little that is kept of every segment, so that whole-file features need not decode it again. */
export interface Summary extends Doubts {
  confirmed: number;
  foreign: number;
  suspect: number;
  /** Those of the suspect tags that the model has nothing against. */
  inconsistent: number;
  faults: number;
  /** How many of the stops have a finding. */
  doubted: number;
  /** For each stop, its lowest posterior. */
  uncertain: readonly number[];
  /** For each stop, the number of its word. */
  uncertainWords: readonly number[];
}

/** A token of a view. */
export interface Located {
  segment: Segment;
  index: number;
  tagged: TaggedToken;
}

interface TaggedSegment {
  segment: Segment;
  /** The index of its first token in the window. */
  first: number;
  taggedTokens: TaggedToken[];
  faults: Fault[];
}

export interface DecodedWindow {
  window: Window;
  tokens: readonly Token[];
  /** The segments that the result holds for. */
  parts: TaggedSegment[];
  /** The one that was asked for. */
  centre: TaggedSegment;
  decoded?: DecodedSentence;
}

/** Changes a segment's tokens before they are decoded, to ask what would happen if. */
export type Supposition = (segment: Segment, tokens: Token[]) => void;

const MAX_VIEW_TOKENS = 30_000;
/** Views are kept this many segments around the one that is asked for. */
const NEARBY = 20;
const NONE: readonly number[] = [];

/** A document under one tagging. Segments are decoded when they are asked for, and again only when an edit touches them. */
export class Analysis {
  /** It may be replaced by one that finds the same. */
  audit: Audit = {};
  private readonly summaries = new Map<Segment, Summary & Derived>();
  private readonly views = new LRUCache<Segment, View & Derived>({
    maxSize: MAX_VIEW_TOKENS,
    sizeCalculation: ({ taggedTokens }) => 1 + taggedTokens.length,
  });

  readonly tagging: Tagging;

  constructor(
    readonly document: CorpusDocument,
    tagging: Tagging,
    readonly merge?: OpenMerge,
  ) {
    // In a merge the annotators' disputes take the place of the model's doubts.
    this.tagging = merge ? { ...tagging, threshold: 0 } : tagging;
  }

  view(segment: Segment): View {
    const known = this.views.get(segment);
    return known && !isStale(known) ? known : this.decode(segment, true);
  }

  summary(segment: Segment): Summary {
    const known = this.summaries.get(segment);
    if (!known || isStale(known)) this.decode(segment, false);
    return this.summaries.get(segment)!;
  }

  forget(segments: readonly Segment[]): void {
    for (const segment of segments) for (const cache of [this.summaries, this.views]) cache.delete(segment);
  }

  /**
   * The token under or just before the cursor; where a token has a row, anywhere on that row. It is the view's, so it
   * may lack the marginals that `solve` gives.
   */
  tokenAt(position: Position): Located | undefined {
    const segment = this.document.segmentAt(position);
    const offset = segment.locator().offsetAt(position);
    const { taggedTokens } = this.view(segment);
    const index = taggedTokens.findIndex(({ token }) =>
      this.document.format.layout === "tok"
        ? token.start <= offset && offset <= endOf(token)
        : segment.line + token.line === position.line,
    );
    return index < 0 ? undefined : { segment, index, tagged: taggedTokens[index] };
  }

  /** The token so many places on in the same sentence. */
  beside({ segment, index }: Located, offset: number): Located | undefined {
    const { segments } = this.document;
    const lengthOf = (each: Segment): number => this.view(each).taggedTokens.length;
    for (index += offset; index < 0 && !segment.opens; index += lengthOf(segment))
      segment = segments[segment.index - 1];
    for (; index >= lengthOf(segment) && !segment.closes; segment = segments[segment.index + 1])
      index -= lengthOf(segment);
    const tagged = this.view(segment).taggedTokens[index] as TaggedToken | undefined;
    return tagged && { segment, index, tagged };
  }

  /** Decodes the window around a segment, and widens it until its result is the whole sentence's. */
  solve(centre: Segment, suppose?: Supposition, isBrief = false): DecodedWindow {
    for (let margin = this.tagging.model.isLiteral ? Infinity : MARGIN; ; margin *= 4) {
      const result = this.decodeWindow(windowAround(this.document, centre, margin), centre, suppose, isBrief);
      if (!isCut(result.window) || (result.decoded?.holdsInWindow(this.tagging) ?? true)) return result;
    }
  }

  private decodeWindow(
    window: Window,
    centre: Segment,
    suppose: Supposition | undefined,
    isBrief: boolean,
  ): DecodedWindow {
    const tokens: Token[] = [];
    const all = window.segments.map((segment) => {
      const { sentences, faults } = read(segment.text, this.document.format, this.tagging.tagset);
      const own = sentences[0] ?? [];
      suppose?.(segment, own);
      const first = tokens.length;
      for (const token of own) tokens.push(token);
      return { segment, first, end: tokens.length, faults: withEncodingFault(segment, faults) };
    });
    const held = isCut(window) ? all.filter(({ segment }) => segment === centre) : all;
    const [from, to] = [held[0].first, held[held.length - 1].end];
    const { cutBefore, cutAfter } = window;
    let result: ReturnType<typeof tagTokens> = { taggedTokens: [] };
    try {
      result = tagTokens(this.tagging, tokens, { from, to, cutBefore, cutAfter, isBrief });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      held[0].faults.push({ line: 0, start: 0, end: 1, message: error.message });
    }
    const parts = held.map(({ segment, first, end, faults }) => {
      const taggedTokens = result.taggedTokens.slice(first - from, end - from);
      this.merge?.addVotes(segment, taggedTokens);
      return { segment, first, faults, taggedTokens };
    });
    return {
      window,
      tokens,
      parts,
      centre: parts.find(({ segment }) => segment === centre)!,
      decoded: result.decoded,
    };
  }

  private decode(centre: Segment, keepsViews: boolean): View {
    const { window, parts, tokens } = this.solve(centre, undefined, true);
    let result!: View;
    for (const { segment, first, taggedTokens, faults } of parts) {
      const findings = auditedFindings(taggedTokens, this.tagging, this.audit, tokens, first);
      const stops =
        this.tagging.isBlind && !this.merge ? taggedTokens.filter(hasOpenCell) : doubtedIn(findings);
      const view = { taggedTokens, faults, findings, stops, sources: window.segments };
      this.summaries.set(segment, summarise(view));
      if (segment === centre) result = view;
      if (keepsViews && Math.abs(segment.index - centre.index) < NEARBY) this.views.set(segment, view);
    }
    return result;
  }
}

function doubtedIn(findings: readonly Finding[]): TaggedToken[] {
  return [...new Set(findings.filter(isDoubt).map(({ tagged }) => tagged))];
}

function summarise({ taggedTokens, findings, stops, faults, sources }: View & Derived): Summary & Derived {
  const doubts = findings.filter(isDoubt);
  const isWritten = ({ cell }: TaggedCell): boolean => cell.tag !== undefined;
  const foreign = findings.filter(({ code }) => code === "unknown-tag").length;
  const { tokens, expectedErrors, grades } = doubtsIn(taggedTokens);
  return {
    sources,
    tokens,
    expectedErrors,
    grades,
    confirmed: taggedTokens.reduce(
      (sum, tagged) => sum + Number(tagged.layers?.every(isWritten) ?? isWritten(tagged)),
      0,
    ),
    foreign,
    suspect: findings.length - doubts.length - foreign,
    inconsistent: findings.filter(({ code }) => code === "inconsistent-tag").length,
    faults: faults.length,
    doubted: doubtedIn(doubts).length,
    uncertain: stops.length > 0 ? stops.map(sureness) : NONE,
    uncertainWords: stops.length > 0 ? stops.map(({ token }) => wordNumber(token.form)) : NONE,
  };
}

/** An editor shows bytes that it could not decode as U+FFFD, and saving would write that over them. */
function withEncodingFault({ text }: Segment, faults: Fault[]): Fault[] {
  const start = text.indexOf("\uFFFD");
  if (start < 0) return faults;
  const message = "the file may be open in the wrong encoding; reopen it with the right one before you save";
  return [...faults, { line: 0, start, end: start + 1, message }];
}
