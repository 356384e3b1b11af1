import type { Position } from "vscode-languageserver";
import { read } from "../corpus/read.js";
import { endOf, type Fault, type Token } from "../corpus/sentence.js";
import { InputError } from "../errors.js";
import type { DecodedSentence } from "../tagger/decode.js";
import { type Finding, findingsOf, type TaggedToken, type Tagging, tagTokens } from "../tagger/findings.js";
import type { CorpusDocument, Segment } from "./document.js";
import { isCut, MARGIN, type Window, windowAround } from "./window.js";

/** Long work yields often, so that whoever runs it can let other things in, or give up. */
export type Work<T> = Generator<void, T>;

/** What is shown of one segment. Only the taggedTokens that can have a finding hold their marginals. */
export interface View {
  taggedTokens: TaggedToken[];
  findings: Finding[];
  faults: Fault[];
}

/** The little that is kept of every segment, so that whole-file features need not decode it again. */
export interface Summary {
  tokens: number;
  confirmed: number;
  foreign: number;
  suspect: number;
  faults: number;
  /** The posteriors that are below the threshold. */
  uncertain: readonly number[];
}

/** One segment's share of a solution. */
interface Part {
  segment: Segment;
  /** The index of its first token in the window. */
  first: number;
  taggedTokens: TaggedToken[];
  faults: Fault[];
}

/** A decoded window. */
export interface Solution {
  window: Window;
  /** Of the whole window. */
  tokens: Token[];
  /** The segments that the result holds for. */
  parts: Part[];
  /** The part that was asked for. */
  centre: Part;
  decoded?: DecodedSentence;
}

type Revision = (segment: Segment, tokens: Token[]) => void;

/** Says what a cached result was made from. */
interface Stamp {
  /** The tagging's number. The tagging itself would keep an old model in memory. */
  epoch: number;
  segments: Segment[];
  checkedAt: number;
}

const MAX_VIEW_TOKENS = 30_000;
const NONE: readonly number[] = [];
let epochs = 0;

/** A document under one tagging. Segments are decoded when they are asked for, and again only when an edit touches them. */
export class Analysis {
  private readonly epoch = ++epochs;
  /** The oldest first. */
  private readonly views = new Map<Segment, View & { stamp: Stamp }>();
  private viewTokens = 0;

  constructor(
    readonly document: CorpusDocument,
    readonly tagging: Tagging,
  ) {}

  view(segment: Segment): View {
    const known = this.views.get(segment);
    return known && this.isFresh(known.stamp) ? known : this.decode(segment, true);
  }

  summary(segment: Segment): Summary {
    const known = segment.summary as (Summary & { stamp: Stamp }) | undefined;
    if (!known || !this.isFresh(known.stamp)) this.decode(segment, false);
    return segment.summary as Summary;
  }

  /**
   * The token under or just before the cursor; where a token has a row, anywhere on that row. The tagged is
   * the view's, so it may lack the marginals that `solve` gives.
   */
  tokenAt(position: Position): { segment: Segment; index: number; tagged: TaggedToken } | undefined {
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

  /** Decodes the window around a segment. `revise` may change the tokens first, to ask what would happen if. */
  solve(centre: Segment, revise?: Revision, isBrief = false): Solution {
    for (let margin = this.tagging.model.isLiteral ? Infinity : MARGIN; ; margin *= 4) {
      const solution = this.solveWindow(windowAround(this.document, centre, margin), centre, revise, isBrief);
      if (!isCut(solution.window) || (solution.decoded?.holdsInWindow(this.tagging) ?? true)) return solution;
    }
  }

  private solveWindow(
    window: Window,
    centre: Segment,
    revise: Revision | undefined,
    isBrief: boolean,
  ): Solution {
    const tokens: Token[] = [];
    const spans = window.segments.map((segment) => {
      const { sentences, faults } = read(segment.text, this.document.format, this.tagging.tagset);
      const own = sentences[0] ?? [];
      revise?.(segment, own);
      const first = tokens.length;
      for (const token of own) tokens.push(token);
      return { segment, first, end: tokens.length, faults: withEncodingFault(segment, faults) };
    });
    const held = isCut(window) ? spans.filter(({ segment }) => segment === centre) : spans;
    const [from, to] = [held[0].first, held[held.length - 1].end];
    const { cutBefore, cutAfter } = window;
    let judged: ReturnType<typeof tagTokens> = { taggedTokens: [] };
    try {
      judged = tagTokens(this.tagging, tokens, { from, to, cutBefore, cutAfter, isBrief });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      held[0].faults.push({ line: 0, start: 0, end: 1, message: error.message });
    }
    const parts = held.map(({ segment, first, end, faults }) => {
      return { segment, first, faults, taggedTokens: judged.taggedTokens.slice(first - from, end - from) };
    });
    const asked = parts.find(({ segment }) => segment === centre)!;
    return { window, tokens, parts, centre: asked, decoded: judged.decoded };
  }

  private decode(centre: Segment, keepViews: boolean): View {
    const { window, parts } = this.solve(centre, undefined, true);
    const stamp = { epoch: this.epoch, segments: window.segments, checkedAt: this.document.revision };
    let result!: View;
    for (const { segment, taggedTokens, faults } of parts) {
      const view = { taggedTokens, faults, findings: findingsOf(taggedTokens, this.tagging), stamp };
      segment.summary = summarise(view);
      if (segment === centre) result = view;
      if (keepViews && Math.abs(segment.index - centre.index) < 20) this.keep(segment, view);
    }
    return result;
  }

  private keep(segment: Segment, view: View & { stamp: Stamp }): void {
    const drop = (old: Segment): void => {
      this.viewTokens -= 1 + this.views.get(old)!.taggedTokens.length;
      this.views.delete(old);
    };
    if (this.views.has(segment)) drop(segment);
    this.views.set(segment, view);
    this.viewTokens += 1 + view.taggedTokens.length;
    if (this.viewTokens <= MAX_VIEW_TOKENS) return;
    for (const old of this.views.keys()) if (this.viewTokens > MAX_VIEW_TOKENS / 2) drop(old);
  }

  private isFresh(stamp: Stamp): boolean {
    if (stamp.epoch !== this.epoch) return false;
    if (stamp.checkedAt === this.document.revision) return true;
    for (const { isReplaced } of stamp.segments) if (isReplaced) return false;
    stamp.checkedAt = this.document.revision;
    return true;
  }
}

function summarise({
  taggedTokens,
  findings,
  faults,
  stamp,
}: View & { stamp: Stamp }): Summary & { stamp: Stamp } {
  const uncertain = findings
    .filter(({ code }) => code === "low-posterior")
    .map(({ tagged }) => tagged.posterior);
  const foreign = findings.filter(({ code }) => code === "unknown-tag").length;
  return {
    stamp,
    tokens: taggedTokens.length,
    confirmed: taggedTokens.reduce((sum, { cell }) => sum + Number(cell.tag !== undefined), 0),
    foreign,
    suspect: findings.length - uncertain.length - foreign,
    faults: faults.length,
    uncertain: uncertain.length > 0 ? uncertain : NONE,
  };
}

/** An editor shows bytes that it could not decode as U+FFFD, and saving would write that over them. */
function withEncodingFault({ text }: Segment, faults: Fault[]): Fault[] {
  const start = text.indexOf("\uFFFD");
  if (start < 0) return faults;
  const message = "the file may be open in the wrong encoding; reopen it with the right one before you save";
  return [...faults, { line: 0, start, end: start + 1, message }];
}
