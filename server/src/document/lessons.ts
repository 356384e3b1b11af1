import { read } from "../corpus/read.js";
import { exampleOf, type Token } from "../corpus/sentence.js";
import type { Tagset } from "../corpus/tagset.js";
import { Tally } from "../model/counts/counts.js";
import { type Counted, countPart, countText, type Lessons, LessonsBuilder } from "../model/counts/lessons.js";
import { type Usage, UsageBuilder } from "../tagger/evidence/usage.js";
import type { Work } from "./analysis.js";
import { type CorpusDocument, type Derived, isStale, type Segment } from "./document.js";

/** All that a file tells others: what it teaches the model, and the tags that theirs are compared with. */
export interface FileLessons extends Lessons {
  usage: Usage;
}

type Part = Counted & { entries: Int32Array; textReceipt?: readonly number[] };

/** A pair needs the word before it, and that word's casing needs the one before that. */
const CONTEXT_TOKENS = 2;

/** The counts of a document's confirmed tags. An edit takes back what it replaces, so undoing a tag undoes its lesson. */
export class DocumentLessons {
  private readonly tally = new Tally();
  private readonly text?: Tally;
  private readonly counted = new Map<Segment, Part & Derived>();
  private readonly usage = new UsageBuilder();
  /** Kept until the next edit. */
  private latest?: FileLessons;

  constructor(
    private readonly document: CorpusDocument,
    readonly tagset: Tagset,
    countsText = false,
  ) {
    if (countsText) this.text = new Tally();
  }

  /** Counts the segments that have not been counted since they, or their context, last changed. */
  *update(): Work<FileLessons> {
    if (this.latest) return this.latest;
    const builder = new LessonsBuilder();
    this.usage.restart();
    for (const segment of this.document.segments) {
      const known = this.counted.get(segment);
      const isFresh = known && !isStale(known);
      const part = isFresh ? known : this.count(segment);
      builder.add(part, segment.opens);
      this.usage.add(part.entries, segment.line, segment.opens);
      if (!isFresh || segment.index % 256 === 0) yield;
    }
    return (this.latest = { ...builder.finish(this.tally, this.text), usage: this.usage.finish() });
  }

  forget(segments: readonly Segment[]): void {
    for (const segment of segments) {
      this.tally.remove(this.counted.get(segment)?.receipt ?? []);
      this.text?.remove(this.counted.get(segment)?.textReceipt ?? []);
      this.counted.delete(segment);
    }
    this.latest = undefined;
  }

  private count(segment: Segment): Part {
    const { segments, format } = this.document;
    const tokensOf = ({ text }: Segment): Token[] => read(text, format, this.tagset).sentences[0] ?? [];
    const sources = [segment];
    let before: Token[] = [];
    while (!sources[0].opens && before.length < CONTEXT_TOKENS) {
      sources.unshift(segments[sources[0].index - 1]);
      before = [...tokensOf(sources[0]), ...before].slice(-CONTEXT_TOKENS);
    }
    this.forget([segment]);
    const tokens = tokensOf(segment);
    const example = exampleOf([...before, ...tokens]);
    const { fingerprint, length, receipt } = countPart(this.tally, example, before.length, segment.closes);
    const entries = this.usage.encode(tokens, segment.opens && segment.closes);
    const textReceipt = this.text && countText(this.text, example.forms, before.length, segment.closes);
    const counted = { fingerprint, length, receipt, textReceipt, entries, sources };
    this.counted.set(segment, counted);
    return counted;
  }
}
