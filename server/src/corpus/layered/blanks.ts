// What `_` in FEATS means: no features, or not done. docs/layers.md gives the rule.
import { NONE, Slot, type Slots } from "../layers.js";
import type { Row, Token } from "../sentence.js";

/** Which layers a file has begun, by its tokens that carry no mark. It says what a finished token looks like. */
export interface Habits {
  hasTags: boolean;
  hasLemmas: boolean;
  hasFeatures: boolean;
  /** Whether it is a table that writes `DASH` for no features, so that `_` is always open. */
  hasDashes: boolean;
}

/** No features, in a file without a MISC column where `_` would be read as open. */
export const DASH = "-";
export const NO_HABITS: Habits = { hasTags: false, hasLemmas: false, hasFeatures: false, hasDashes: false };

const MARK = "FeatsDone=";

/** What a MISC cell says of whether the token's features are done. */
export function markIn(misc: string): boolean | undefined {
  if (!misc.includes(MARK)) return undefined;
  const items = misc.split("|");
  return items.includes(`${MARK}Yes`) ? true : items.includes(`${MARK}No`) ? false : undefined;
}

export function withMark(misc: string, mark: boolean | undefined): string {
  const items = misc.split("|").filter((item) => item !== NONE && item !== "" && !item.startsWith(MARK));
  return [...(mark === undefined ? [] : [MARK + (mark ? "Yes" : "No")]), ...items].join("|") || NONE;
}

/** Whether a token with these values and no mark has its features done, though FEATS is `_`. */
export function looksFinished(
  { hasTags, hasLemmas, hasFeatures, hasDashes }: Habits,
  values: Slots,
): boolean {
  if (hasDashes || (hasLemmas && !hasFeatures)) return false;
  const isTagged = hasTag(values) || (hasFeatures && !hasTags);
  return isTagged && (values[Slot.lemma] !== "" || (hasFeatures && !hasLemmas));
}

/** Whether a token with these values and no mark could change how the other tokens of the file are read. */
export function upsets({ hasLemmas, hasFeatures }: Habits, values: Slots): boolean {
  const [lemma, features] = [isValue(values[Slot.lemma]), isValue(values[Slot.feats])];
  if (!hasFeatures) return hasLemmas ? features : lemma !== features;
  return features && lemma !== hasLemmas;
}

export function habitsOf(tokens: readonly Token[]): Habits {
  const rows = tokens.flatMap(({ row }): Row[] =>
    row && markIn(row.misc?.text ?? "") === undefined ? [row] : [],
  );
  const withFeatures = rows.filter(({ values }) => isValue(values[Slot.feats]));
  const withLemmas = (some: Row[]): number => some.filter(({ values }) => isValue(values[Slot.lemma])).length;
  const isTable = rows.every(({ misc }) => !misc);
  // A table has no marks, so its features count once they reach the last quarter of the rows.
  const isBegun = isTable
    ? rows.lastIndexOf(withFeatures.at(-1)!) >= Math.floor(0.75 * rows.length)
    : withFeatures.length > 0;
  return {
    hasTags: rows.some(({ values }) => hasTag(values)),
    hasLemmas: isBegun ? 2 * withLemmas(withFeatures) > withFeatures.length : withLemmas(rows) > 0,
    hasFeatures: isBegun,
    hasDashes: isTable && rows.some(({ values }) => values[Slot.feats] === NONE),
  };
}

export function isValue(value: string): boolean {
  return value !== "" && value !== NONE;
}

function hasTag(values: Slots): boolean {
  return values[Slot.upos] !== "" || values[Slot.xpos] !== "";
}
