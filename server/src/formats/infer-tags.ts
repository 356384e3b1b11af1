import { checkTagCount, MAX_TAGS } from "../limits.js";
import { wordsOf } from "./sample.js";
import { forEachLine } from "./scan.js";
import type { Format } from "./sentence.js";
import { isAddress, isWellKnownTag, looksLikeTag, splitSuffix, standsOut } from "./suffixes.js";

interface Use {
  count: number;
  firstStem: string;
  /** Whether it follows more than one stem. */
  recurs: boolean;
  /** Whether it is in capitals where its stem is not, or follows punctuation. */
  standsOut: boolean;
  /** Whether it stands in a line where every word has a suffix. */
  isAmongTags: boolean;
}

/** The tags of an inline file that no model vouches for: the suffixes that it uses as tags. */
export function inferInlineTags(texts: readonly string[], format: Format): string[] {
  const uses = new Map<string, Use>();
  let [words, suffixed, capitals, certain] = [0, 0, 0, 0];
  for (const text of texts) {
    forEachLine(text, (start, end) => {
      const line = wordsOf(text.slice(start, end));
      const parts = line
        .map((word) => splitSuffix(word, format.separator))
        .filter((part) => part !== undefined);
      const isAmongTags = parts.length > 1 && parts.length >= 0.9 * line.length;
      words += line.length;
      suffixed += parts.length;
      for (const [stem, suffix] of parts) {
        if (
          suffix === "_" ||
          (suffix.endsWith(">") && stem.endsWith("<")) ||
          (isAddress(stem) && !isAmongTags && !format.fullyTagged && !isWellKnownTag(suffix))
        )
          continue;
        let use = uses.get(suffix);
        if (!use)
          uses.set(
            suffix,
            (use = { count: 0, firstStem: stem, recurs: false, standsOut: false, isAmongTags: false }),
          );
        use.count++;
        use.recurs ||= stem !== use.firstStem;
        use.standsOut ||= standsOut(stem, suffix) || /^\p{P}+$/u.test(stem);
        if (isAmongTags && !use.isAmongTags && ++certain > 2 * MAX_TAGS) checkTagCount(certain);
        use.isAmongTags ||= isAmongTags;
        if (!/^\p{Ll}/u.test(suffix)) capitals++;
      }
    });
  }
  const isThroughout = suffixed > 0.9 * words;
  // Where underscores also join syllables, as in Vietnamese, small suffixes may outnumber the tags.
  const areCapitals =
    capitals >= 0.6 * suffixed || (format.separator === "_" && !format.fullyTagged && capitals > 0);
  const isTag = (suffix: string, use: Use): boolean => {
    const isVouchedFor = use.isAmongTags || isThroughout;
    if (isWellKnownTag(suffix) && (suffix.length > 2 || use.standsOut || use.recurs)) return true;
    if (!/^\p{Ll}/u.test(suffix)) {
      return (
        isVouchedFor ||
        use.standsOut ||
        (use.recurs && looksLikeTag(suffix)) ||
        (format.fullyTagged && (use.recurs || !areCapitals))
      );
    }
    // Among capital tags, a suffix in small letters is part of a word, as in `input/output`, unless all its neighbours are tagged.
    return areCapitals
      ? use.isAmongTags || (isThroughout && use.recurs)
      : isVouchedFor || use.recurs || use.standsOut || suffix.length < 5;
  };
  const tags = [...uses].filter(([suffix, use]) => isTag(suffix, use)).map(([suffix]) => suffix);
  checkTagCount(tags.length);
  return tags;
}
