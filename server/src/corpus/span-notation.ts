// Writing spans in a tagset's own tags.
import { type Marking, OUTSIDE } from "./marking.js";
import { retyped, type Scheme, type Span, type SpanTag, spanTag } from "./spans.js";

export class SpanNotation {
  /** In the order of the tags. */
  readonly types: string[];
  readonly outside: string;
  private readonly spellings = new Map<string, string>();

  constructor(
    private readonly tags: readonly string[],
    readonly scheme: Exclude<Scheme, "none">,
  ) {
    const marks = tags.filter((tag) => spanTag(tag).role !== "O");
    this.types = [...new Set(marks.map((tag) => spanTag(tag).type))];
    this.outside = tags.find((tag) => tag.toUpperCase() === OUTSIDE) ?? OUTSIDE;
    for (const tag of marks.toReversed())
      this.spellings.set(`${spanTag(tag).role} ${spanTag(tag).type}`, tag);
  }

  /** One that the tagset lacks is spelt like those of other types. */
  tagFor(role: SpanTag["role"], type: string): string {
    const like = (): string | undefined => this.tags.find((tag) => spanTag(tag).role === role);
    return this.spellings.get(`${role} ${type}`) ?? retyped(like() ?? `${role}-${type}`, type);
  }

  /** The tag of a span's token. `touches` says whether a span of the same type stands right before, and right after. */
  tagIn({ first, last, type }: Span, token: number, touches = [false, false]): string {
    const [starts, ends] = [token === first, token === last];
    const roles = {
      iob1: starts && touches[0] ? "B" : "I",
      iob2: starts ? "B" : "I",
      ioe1: ends && touches[1] ? "E" : "I",
      ioe2: ends ? "E" : "I",
      bioes: starts ? (ends ? "S" : "B") : ends ? "E" : "I",
    } as const;
    return this.tagFor(roles[this.scheme], type);
  }

  /**
   * The tags that carry out a marking, by token, or with `clears` that leave its tokens open. What is left of a
   * written span that it cuts becomes a span of its own.
   */
  changes(
    marking: Marking,
    writtenAt: (token: number) => string | undefined,
    clears = false,
  ): Map<number, string | undefined> {
    const { first, last, from, to, type } = marking;
    const isSpan = !clears && type !== OUTSIDE;
    const [before, after] = [spanTag(writtenAt(from - 1)), spanTag(writtenAt(to + 1))];
    const touches = [
      isSpan && first === from && before.role !== "O" && before.type === type,
      isSpan && last === to && after.role !== "O" && after.type === type,
    ];
    const changes = new Map<number, string | undefined>();
    if (before.role !== "O" && !this.scheme.startsWith("iob")) {
      const span = { first: "BS".includes(before.role) ? 0 : -1, last: 0, type: before.type };
      changes.set(from - 1, this.tagIn(span, 0, [false, touches[0]]));
    }
    for (let token = from; token <= to; token++) {
      const isInside = isSpan && first <= token && token <= last;
      changes.set(token, isInside ? this.tagIn(marking, token, touches) : clears ? undefined : this.outside);
    }
    if (after.role !== "O" && !this.scheme.startsWith("ioe")) {
      const span = { first: 0, last: "ES".includes(after.role) ? 0 : 1, type: after.type };
      changes.set(to + 1, this.tagIn(span, 0, [touches[1], false]));
    }
    return changes;
  }
}
