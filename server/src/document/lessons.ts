import { read } from "../corpus/read.js";
import { exampleOf, type Token } from "../corpus/sentence.js";
import type { Tagset } from "../corpus/tagset.js";
import { type Counts, Tally } from "../model/counts/counts.js";
import type { Work } from "./analysis.js";
import type { CorpusDocument, Segment } from "./document.js";

interface Lesson {
  owner: DocumentLessons;
  receipt: readonly number[];
  /** The earlier segments of the sentence that gave context. */
  context: readonly Segment[];
}

/** A pair needs the word before it, and that word's casing needs the one before that. */
const CONTEXT_TOKENS = 2;
const NO_SEGMENTS: readonly Segment[] = [];
let revisions = 0;

/** The counts of a document's confirmed tags. An edit takes back what it replaces, so undoing a tag undoes its lesson. */
export class DocumentLessons {
  /** Changes whenever the counts may have. */
  revision = 0;
  private readonly tally = new Tally();
  private pairs = 0;
  /** Shared by the segments that teach nothing, which in a raw corpus is all of them. */
  private readonly nothing: Lesson = { owner: this, receipt: [], context: NO_SEGMENTS };

  constructor(
    private readonly document: CorpusDocument,
    readonly tagset: Tagset,
  ) {
    document.onReplace = (segment) => this.forget(segment);
  }

  get isEmpty(): boolean {
    return this.pairs === 0;
  }

  /** Counts the segments that have not been counted since they, or their context, last changed. */
  *update(): Work<void> {
    for (const segment of this.document.segments) {
      const lesson = segment.lesson as Lesson | undefined;
      if (lesson?.owner === this && !lesson.context.some(({ isReplaced }) => isReplaced)) {
        if (segment.index % 1024 === 0) yield;
        continue;
      }
      this.forget(segment);
      this.count(segment);
      yield;
    }
  }

  snapshot(): Counts {
    return this.tally.snapshot();
  }

  private count(segment: Segment): void {
    const { segments, format } = this.document;
    if (segment.opens && format.layout === "tok" && !segment.text.includes(format.separator)) {
      segment.lesson = this.nothing;
      return;
    }
    const tokensOf = ({ text }: Segment): Token[] => read(text, format, this.tagset).sentences[0] ?? [];
    const context: Segment[] = [];
    let before: Token[] = [];
    for (let first = segment; !first.opens && before.length < CONTEXT_TOKENS;) {
      context.push((first = segments[first.index - 1]));
      before = [...tokensOf(first), ...before].slice(-CONTEXT_TOKENS);
    }
    const tokens = [...before, ...tokensOf(segment)];
    const example = exampleOf(tokens);
    const isTagged = example.tags.some((tag) => tag !== undefined);
    const receipt = isTagged
      ? this.tally.add(example, before.length, tokens.length + Number(segment.closes))
      : [];
    segment.lesson =
      receipt.length + context.length === 0
        ? this.nothing
        : ({ owner: this, receipt, context: context.length > 0 ? context : NO_SEGMENTS } satisfies Lesson);
    this.note(receipt.length);
  }

  private forget(segment: Segment): void {
    const lesson = segment.lesson as Lesson | undefined;
    if (lesson?.owner !== this) return;
    this.tally.remove(lesson.receipt);
    segment.lesson = undefined;
    this.note(-lesson.receipt.length);
  }

  private note(pairs: number): void {
    this.pairs += pairs;
    if (pairs !== 0) this.revision = ++revisions;
  }
}
