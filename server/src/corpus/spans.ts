// How tags mark spans of tokens, such as names.

export const SCHEMES = ["none", "iob2", "bioes", "ioe2", "iob1", "ioe1"] as const;
/** Which tags may follow each other. */
export type Scheme = (typeof SCHEMES)[number];

/** The names under which a scheme can be declared. */
export const SCHEME_NAMES = {
  IOB1: "iob1",
  IO: "iob1",
  IOB2: "iob2",
  BIO: "iob2",
  IOE1: "ioe1",
  IOE2: "ioe2",
  IOE: "ioe2",
  BIOES: "bioes",
  IOBES: "bioes",
  BILOU: "bioes",
  BILUO: "bioes",
  BMES: "bioes",
  BMEOS: "bioes",
  BMEWO: "bioes",
  none: "none",
} as const satisfies Record<string, Scheme>;

export interface Span {
  first: number;
  last: number;
  type: string;
}

export interface SpanTag {
  /** Outside, begins, inside, ends, or single. */
  role: "O" | "B" | "I" | "E" | "S";
  type: string;
}

/** A tag after another, and how often. `undefined` is a sentence's edge, and `null` a token without a tag. */
export type Step = [before: string | undefined | null, tag: string | undefined | null, count: number];

const OUTSIDE: SpanTag = { role: "O", type: "" };
const ROLES: Record<string, SpanTag["role"]> = {
  B: "B",
  I: "I",
  M: "I",
  E: "E",
  L: "E",
  S: "S",
  U: "S",
  W: "S",
};
export const ROLES_IN = { iob1: "OBI", iob2: "OBI", ioe1: "OIE", ioe2: "OIE", bioes: "OBIES", none: "OBIES" };

/** A sentence's edge, and a tag that is not spelt as a span's, count as outside. */
export function spanTag(tag: string | undefined): SpanTag {
  return parse(tag ?? "O") ?? OUTSIDE;
}

export function isSpanTag(tag: string): boolean {
  return parse(tag) !== undefined;
}

/** A span's tag with another type, in the same spelling. The type `O` makes it no span at all. */
export function retyped(tag: string, type: string): string {
  const old = spanTag(tag).type;
  if (old === "") return tag;
  if (type === "O") return type;
  return /^[BIMELSUW][-_.:]/i.test(tag) ? tag.slice(0, 2) + type : type + tag.slice(old.length);
}

export function hasRoleIn(scheme: Scheme, tag: string | undefined): boolean {
  return ROLES_IN[scheme].includes(spanTag(tag).role);
}

/** Whether a tagset is one of spans, a stray tag aside. */
export function marksSpans(tags: readonly string[]): boolean {
  const parsed = tags.flatMap((tag) => parse(tag) ?? []);
  const has = (roles: string): boolean => parsed.some(({ role }) => roles.includes(role));
  // Bare letters may be anything, such as subject and object.
  const least = parsed.some(({ type }) => type !== "") ? 0.6 : 1;
  return parsed.length >= least * tags.length && (has("O") ? has("BIES") : has("B") && has("IE"));
}

export function mayFollow(scheme: Scheme, before: SpanTag, after: SpanTag): boolean {
  const isOpen = before.role === "B" || before.role === "I";
  const continues = isOpen && before.type === after.type;
  const goesOn = (after.role === "I" || after.role === "E") && before.type === after.type;
  if (!ROLES_IN[scheme].includes(after.role)) return false;
  switch (scheme) {
    case "none":
      return true;
    case "iob1":
      return after.role !== "B" || continues;
    case "iob2":
      return after.role !== "I" || continues;
    case "ioe1":
      return before.role !== "E" || goesOn;
    case "ioe2":
      return before.role !== "I" || goesOn;
    case "bioes":
      return after.role === "I" || after.role === "E" ? continues : !isOpen;
  }
}

/**
 * The scheme that the steps regularly keep to, or none if they regularly break them all. `expected` stands until it is
 * regularly broken, so that one slip is reported as a slip.
 */
export function recogniseScheme(tags: readonly string[], steps: readonly Step[], expected?: Scheme): Scheme {
  if (!marksSpans(tags)) return "none";
  const roles = new Set(tags.map((tag) => spanTag(tag).role));
  const plainest = roles.has("E") ? (roles.has("B") ? "bioes" : "ioe2") : roles.has("B") ? "iob2" : "iob1";
  if (expected && expected !== "none" && !breachesOf(expected, steps).areRegular) return expected;
  const [best] = [plainest, ...SCHEMES.slice(1)]
    .map((scheme) => ({ scheme: scheme as Scheme, ...breachesOf(scheme as Scheme, steps) }))
    .sort((a, b) => a.count - b.count);
  return best.areRegular ? "none" : best.scheme;
}

/** The tokens at which a sentence's tags break a scheme. The index past the last token is the sentence's end. */
export function slipsIn(tags: readonly (string | undefined)[], scheme: Scheme): number[] {
  const at = (token: number): Step[0] =>
    token < 0 || token === tags.length ? undefined : (tags[token] ?? null);
  return [...tags.keys(), tags.length].filter((token) => breaks(scheme, at(token - 1), at(token)));
}

/** Whether two tags, side by side, are in one span. */
export function areJoined(before: SpanTag, after: SpanTag): boolean {
  return (after.role === "I" || after.role === "E") && mayFollow("bioes", before, after);
}

/** The spans of a sentence, read as leniently as the CoNLL scorer reads them. */
export function spansOf(tags: readonly (string | undefined)[]): Span[] {
  const spans: Span[] = [];
  let first = 0;
  let before = OUTSIDE;
  for (let token = 0; token <= tags.length; token++) {
    const current = spanTag(tags[token]);
    if (!areJoined(before, current)) {
      if (before.role !== "O") spans.push({ first, last: token - 1, type: before.type });
      first = token;
    }
    before = current;
  }
  return spans;
}

/** `B-PER`, `B_PER`, `b-per` and `PER-B` are all spellings of one tag. */
function parse(tag: string): SpanTag | undefined {
  if (tag === "O" || tag === "o") return OUTSIDE;
  const { role, type = "" } =
    (
      /^(?<role>[BIMELSUW])(?:[-_.:](?<type>.+))?$/i.exec(tag) ??
      /^(?<type>.+)[-_.:](?<role>[BIMELSUW])$/i.exec(tag)
    )?.groups ?? {};
  return role === undefined ? undefined : { role: ROLES[role.toUpperCase()], type };
}

function breaks(scheme: Scheme, before: Step[0], tag: Step[1]): boolean {
  if (tag === null) return false;
  return before === null ? !hasRoleIn(scheme, tag) : !mayFollow(scheme, spanTag(before), spanTag(tag));
}

/** Breaches are regular where they are no longer rare among the spans, or where a tag is mostly used so. */
function breachesOf(scheme: Scheme, steps: readonly Step[]): { count: number; areRegular: boolean } {
  const byTag = new Map<Step[1], { uses: number; breaches: number }>();
  let [count, spans] = [0, 0];
  for (const [before, tag, times] of steps) {
    const breaches = breaks(scheme, before, tag) ? times : 0;
    const { uses, breaches: earlier } = byTag.get(tag) ?? { uses: 0, breaches: 0 };
    byTag.set(tag, { uses: uses + times, breaches: earlier + breaches });
    count += breaches;
    spans +=
      times *
      (spansOf([before ?? undefined, tag ?? undefined]).length - spansOf([before ?? undefined]).length);
  }
  const isHabit = [...byTag.values()].some(({ uses, breaches }) => breaches >= 5 && breaches > uses / 2);
  return { count, areRegular: isHabit || (count >= 3 && count > spans / 20) };
}
