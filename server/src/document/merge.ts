import { sentenceKey } from "../corpus/align.js";
import type { Dispute, MergeRecord } from "../corpus/disputes.js";
import { read } from "../corpus/read.js";
import type { Tagset } from "../corpus/tagset.js";
import type { TaggedToken } from "../tagger/findings.js";
import { addVotes } from "../tagger/votes.js";
import type { CorpusDocument, Segment } from "./document.js";
import { windowAround } from "./window.js";

interface Place {
  disputes: readonly Dispute[] | undefined;
  /** How many of its sentence's tokens stand before the segment. */
  offset: number;
}

/** Finds an open file's sentences in the record of its merge. They are known by their tokens, so lines may move. */
export class OpenMerge {
  private readonly forms = new WeakMap<Segment, { key: string; count: number }>();
  /** These two hold until the next edit. */
  private places = new Map<Segment, Place>();
  private all?: { keys: string[]; indices: Map<Segment, number> };

  constructor(
    private readonly document: CorpusDocument,
    readonly record: MergeRecord,
    private readonly tagset: Tagset,
  ) {}

  addVotes(segment: Segment, taggedTokens: readonly TaggedToken[]): void {
    if (taggedTokens.length === 0) return;
    if (!this.places.has(segment)) this.place(windowAround(this.document, segment, Infinity).segments);
    const { disputes, offset } = this.places.get(segment)!;
    addVotes(taggedTokens, this.document.format, this.record.annotators, disputes, offset);
  }

  forget(): void {
    this.places = new Map();
    this.all = undefined;
  }

  private place(sentence: Segment[]): void {
    const disputes = this.record.disputesIn(this.keyOf(sentence), () => {
      const { keys, indices } = (this.all ??= this.readAll());
      return { keys, index: indices.get(sentence[0])! };
    });
    let offset = 0;
    for (const segment of sentence) {
      this.places.set(segment, { disputes, offset });
      offset += this.formsOf(segment).count;
    }
  }

  private readAll(): NonNullable<typeof this.all> {
    const { segments } = this.document;
    const all = { keys: [] as string[], indices: new Map<Segment, number>() };
    for (let first = 0, last = 0; last < segments.length; last++) {
      if (!segments[last].closes) continue;
      const key = this.keyOf(segments.slice(first, last + 1));
      if (key !== "") all.indices.set(segments[first], all.keys.push(key) - 1);
      first = last + 1;
    }
    return all;
  }

  private keyOf(sentence: Segment[]): string {
    return sentence.flatMap((segment) => this.formsOf(segment).key || []).join("\n");
  }

  private formsOf(segment: Segment): { key: string; count: number } {
    if (!this.forms.has(segment)) {
      const tokens = read(segment.text, this.document.format, this.tagset).sentences[0] ?? [];
      this.forms.set(segment, { key: sentenceKey(tokens.map(({ form }) => form)), count: tokens.length });
    }
    return this.forms.get(segment)!;
  }
}
