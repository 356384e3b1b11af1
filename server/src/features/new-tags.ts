import { splitSuffix } from "../corpus/inline/suffixes.js";
import type { Analysis } from "../document/analysis.js";
import type { Segment } from "../document/document.js";
import { isOpen, type TaggedToken } from "../tagger/findings.js";

/**
 * The end of an untagged word that may have been meant as a new tag. Nothing tells `tàkk/Ideo` from `hotel/Casino`,
 * so both are read as words until the user adds the tag.
 */
export function newTagIn(
  { document, tagging }: Analysis,
  segment: Segment,
  tagged: TaggedToken,
): string | undefined {
  const { suffixes, separator } = document.format;
  if (!suffixes || !isOpen(tagged)) return undefined;
  const [, suffix = ""] =
    splitSuffix(segment.text.slice(tagged.token.start, tagged.token.end), separator) ?? [];
  const isSmall = (text: string): boolean => /^\p{Ll}/u.test(text);
  return /^\p{L}/u.test(suffix) && (!isSmall(suffix) || tagging.tagset.tags.some(isSmall))
    ? suffix
    : undefined;
}
