import { checkTagCount, MAX_TAGS } from "../../limits.js";
import { wordsOf } from "./sample.js";
import { forEachLine } from "../scan.js";
import type { Format } from "../sentence.js";
import { isAddress, isWellKnownTag, looksLikeTag, splitSuffix, standsOut } from "./suffixes.js";

interface Use {
  suffix: string;
  count: number;
  firstStem: string;
  /** Whether it follows more than one stem. */
  recurs: boolean;
  /** Whether it is in capitals where its stem is not, or follows punctuation. */
  standsOut: boolean;
  /** Whether it stands in a line where nearly every word has a suffix. */
  isAmongTags: boolean;
}

/** The tags of an inline file that no model vouches for: the suffixes that it uses as tags. */
export function inferInlineTags(texts: readonly string[], format: Format): string[] {
  const { uses, words } = gatherUses(texts, format);
  const tokensOf = (some: Use[]): number => some.reduce((sum, { count }) => sum + count, 0);
  const suffixed = tokensOf(uses);
  const isThroughout = suffixed > 0.9 * words;
  // Underscores also join syllables, as in Vietnamese, so a line full of them proves little.
  const joinsWords = format.separator === "_";
  const isSure = ({ suffix, isAmongTags, recurs, count }: Use): boolean =>
    (isAmongTags && !(joinsWords && isSmall(suffix))) ||
    (suffix.length > 2 && isWellKnownTag(suffix)) ||
    (recurs && count > 2 && looksLikeTag(suffix));
  // An untagged file has a few words such as `mg/kg` and `radio/TV`.
  if (suffixed < words / 30 && !uses.some(isSure)) return [];

  const small = uses.filter(({ suffix }) => isSmall(suffix));
  const hasSmallTags = format.fullyTagged || small.some(isSure);
  const areCapitals = tokensOf(small) <= 0.4 * suffixed || (joinsWords && !hasSmallTags);
  const isTag = ({ suffix, isAmongTags, standsOut, recurs }: Use): boolean => {
    if (isWellKnownTag(suffix) && (suffix.length > 2 || standsOut || recurs)) return true;
    // Among capital tags, a suffix in small letters is part of a word, as in `input/output`, unless its neighbours are tagged.
    if (isSmall(suffix) && areCapitals)
      return (isAmongTags && (!joinsWords || format.fullyTagged)) || (isThroughout && recurs);
    if (isAmongTags || isThroughout) return true;
    if (isSmall(suffix)) return hasSmallTags && (recurs || standsOut || suffix.length < 5);
    return standsOut || (recurs && looksLikeTag(suffix)) || (format.fullyTagged && (recurs || !areCapitals));
  };
  const tags = uses.filter(isTag).map(({ suffix }) => suffix);
  checkTagCount(tags.length);
  return tags;
}

function gatherUses(texts: readonly string[], format: Format): { uses: Use[]; words: number } {
  const uses = new Map<string, Use>();
  let words = 0;
  let certain = 0;
  const add = (stem: string, suffix: string, isAmongTags: boolean): void => {
    const isMarkup = suffix.endsWith(">") && stem.endsWith("<");
    const isPath = !isAmongTags && !format.fullyTagged && isAddress(stem) && !isWellKnownTag(suffix);
    if (suffix === "_" || isMarkup || isPath) return;
    const use = uses.get(suffix) ?? {
      suffix,
      count: 0,
      firstStem: stem,
      recurs: false,
      standsOut: false,
      isAmongTags: false,
    };
    if (use.count++ === 0) uses.set(suffix, use);
    use.recurs ||= stem !== use.firstStem;
    use.standsOut ||= standsOut(stem, suffix) || /^\p{P}+$/u.test(stem);
    // A file far past the limit is refused without being read to its end.
    if (isAmongTags && !use.isAmongTags && ++certain > 2 * MAX_TAGS) checkTagCount(certain);
    use.isAmongTags ||= isAmongTags;
  };
  for (const text of texts) {
    forEachLine(text, (start, end) => {
      const line = wordsOf(text.slice(start, end));
      const parts = line
        .map((word) => splitSuffix(word, format.separator))
        .filter((part) => part !== undefined);
      words += line.length;
      for (const [stem, suffix] of parts)
        add(stem, suffix, parts.length > 1 && parts.length >= 0.9 * line.length);
    });
  }
  return { uses: [...uses.values()], words };
}

function isSmall(suffix: string): boolean {
  return /^\p{Ll}/u.test(suffix);
}
