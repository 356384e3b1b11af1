import * as v from "valibot";

/** A tag must survive being written into any layout, where whitespace ends it and `_` means no tag. */
export const TagSchema = v.pipe(
  v.string(),
  v.regex(/^(?!_$)\S+$/, "a tag has no spaces, and is not empty or _"),
);

export const SCHEMES = ["none", "iob1", "iob2", "bioes"] as const;
/** How tags mark spans of tokens, if they do. BILOU is BIOES under other letters. */
export type Scheme = (typeof SCHEMES)[number];

export interface SpanTag {
  role: "O" | "B" | "I" | "E" | "S";
  type: string;
}

const OUTSIDE: SpanTag = { role: "O", type: "" };

/** A sentence boundary (`undefined`) counts as outside. */
export function spanTag(tag: string | undefined): SpanTag {
  if (tag === undefined || tag === "O") return OUTSIDE;
  const role = tag[0] === "L" ? "E" : tag[0] === "U" ? "S" : (tag[0] as SpanTag["role"]);
  return { role, type: tag.slice(2) };
}

/**
 * Recognises a span tagset. IOB1 and IOB2 share their tags, and differ in which one opens a span:
 * `openings` counts a tag's occurrences at the start of a sentence or after `O`.
 */
export function recogniseScheme(tags: readonly string[], openings: (tag: string) => number): Scheme {
  if (!tags.includes("O") || !tags.every((tag) => /^(O|[BIESLU](-.+)?)$/.test(tag))) return "none";
  const having = (role: string): string[] => tags.filter((tag) => spanTag(tag).role === role);
  if (having("E").length + having("S").length > 0) return "bioes";
  const opened = (role: string): number => having(role).reduce((sum, tag) => sum + openings(tag), 0);
  return having("B").length === 0 || opened("I") > opened("B") ? "iob1" : "iob2";
}

export function mayFollow(scheme: Scheme, before: SpanTag, after: SpanTag): boolean {
  const continues = (before.role === "B" || before.role === "I") && before.type === after.type;
  switch (scheme) {
    case "none":
      return true;
    case "iob1":
      return after.role !== "B" || continues;
    case "iob2":
      return after.role !== "I" || continues;
    case "bioes":
      return after.role === "I" || after.role === "E"
        ? continues
        : before.role !== "B" && before.role !== "I";
  }
}

/** The spans of a sentence as `first last type` keys, read as leniently as the CoNLL scorer reads them. */
export function spansOf(tags: readonly (string | undefined)[]): Set<string> {
  const spans = new Set<string>();
  let first = 0;
  let before = OUTSIDE;
  for (let token = 0; token <= tags.length; token++) {
    const current = spanTag(tags[token]);
    if (!((current.role === "I" || current.role === "E") && mayFollow("bioes", before, current))) {
      if (before.role !== "O") spans.add(`${first} ${token - 1} ${before.type}`);
      first = token;
    }
    before = current;
  }
  return spans;
}
