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
/** A run of tokens without features is long at this many times the usual gap between those with some. */
const LONG_GAP = 10;
/** Whole analyses are written without marks, so among lemmas a shorter run than this may be chance. */
const LONG_RUN = 100;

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

/** Whether a token with these values and no mark could change how the other tokens of the file are read, or be misread once they are like it. */
export function upsets({ hasTags, hasLemmas, hasFeatures }: Habits, values: Slots): boolean {
  const [lemma, features] = [isValue(values[Slot.lemma]), isValue(values[Slot.feats])];
  if (!hasFeatures) return hasLemmas ? features : lemma !== features;
  return (hasLemmas ? features && !lemma : lemma) || (hasTag(values) && !hasTags);
}

export function habitsOf(tokens: readonly Token[]): Habits {
  const rows = tokens.flatMap(({ row }): Row[] =>
    row && markIn(row.misc?.text ?? "") === undefined ? [row] : [],
  );
  const withFeatures = rows.filter(({ values }) => isValue(values[Slot.feats]));
  const hasLemma = ({ values }: Row): boolean => isValue(values[Slot.lemma]);
  const isTable = rows.every(({ misc }) => !misc);
  const begun: Habits = {
    hasTags: rows.some(({ values }) => hasTag(values)),
    hasLemmas: 2 * withFeatures.filter(hasLemma).length > withFeatures.length,
    hasFeatures: true,
    hasDashes: isTable && rows.some(({ values }) => values[Slot.feats] === NONE),
  };
  // A table has no marks, so its features count once they reach the last quarter of the rows.
  const isBegun = isTable
    ? rows.lastIndexOf(withFeatures.at(-1)!) >= Math.floor(0.75 * rows.length)
    : withFeatures.length > 0 && !stopShort(rows, begun);
  return isBegun ? begun : { ...begun, hasLemmas: rows.some(hasLemma), hasFeatures: false };
}

/** Whether the features end long before the rows that would look finished do, as when they are being typed in. */
function stopShort(rows: readonly Row[], habits: Habits): boolean {
  const have = rows
    .filter(({ values }) => isValue(values[Slot.feats]) || looksFinished(habits, values))
    .map(({ values }) => isValue(values[Slot.feats]));
  const reach = have.lastIndexOf(true) + 1;
  const usualGap = reach / have.filter(Boolean).length;
  return (
    have.length - reach > Math.max(have.length / 4, LONG_GAP * usualGap, habits.hasLemmas ? LONG_RUN : 0)
  );
}

export function isValue(value: string): boolean {
  return value !== "" && value !== NONE;
}

export function hasTag(values: Slots): boolean {
  return values[Slot.upos] !== "" || values[Slot.xpos] !== "";
}
