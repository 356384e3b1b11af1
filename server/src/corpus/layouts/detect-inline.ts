import { cellsOf } from "./cells.js";
import { columnsAfter, tagColumn } from "./detect-columns.js";
import { ambiguity, columnsOf, count, share, wordsOf } from "./sample.js";
import type { Format, FormatOptions } from "../sentence.js";
import { isAddress, isMeantAsTag, isWellKnownTag, looksLikeTag, splitSuffix, standsOut } from "./suffixes.js";
import { Tagset } from "../tagset.js";

const SEPARATORS = ["/", "_", "|"];

/** What the words of a sample show if they are split at one separator. */
interface Evidence {
  separator: string;
  words: number;
  /** How many words carry something that is surely a tag. */
  tagged: number;
  fullyTagged: boolean;
  capitalTags: boolean;
}

export function inlineFormat(lines: string[], options: FormatOptions, tagset: Tagset): Format {
  const words = lines.map(wordsOf);
  if (/\s/.test(options.separator ?? ""))
    throw ambiguity("an inline separator cannot be a space", "separator");
  const { separator, fullyTagged, capitalTags } = options.separator
    ? weigh(words, options.separator, tagset)
    : likeliest(words, tagset);
  const formColumn = options.formColumn ?? 1;
  const hasFactors = (): boolean => share(words.flat(), (word) => word.split("|", 3).length > 2) > 0.8;
  const isFactored = options.column !== undefined || formColumn > 1 || (separator === "|" && hasFactors());
  const factors = isFactored ? columnsOf(words.flat().map((word) => cellsOf(word, separator))) : [];
  return {
    layout: "tok",
    separator,
    column: isFactored
      ? tagColumn(factors, columnsAfter(formColumn, factors.length), options, tagset, "factor")
      : undefined,
    formColumn,
    // The layout tok, when it is asked for, is a sentence a line whatever the lines are like.
    multiline: options.layout === undefined && isTokenPerLine(words),
    fullyTagged,
    capitalTags,
  };
}

/** Whether more than the share `least` of the words carry tags after one of the usual separators. */
export function hasInlineTags(lines: string[][], tagset: Tagset, least = 0.3): boolean {
  return SEPARATORS.some((separator) => {
    const { tagged, words } = weigh(lines, separator, tagset);
    return tagged > least * words;
  });
}

/** Chats and headings have one-word lines too, but they have longer ones, or none with a lone full stop or small letter. */
export function isTokenPerLine(lines: string[][]): boolean {
  const single = share(lines, (line) => line.length === 1);
  if (lines.length < 3 || single < 0.6) return false;
  if (single > 0.99)
    return lines.length >= 50 || lines.some(([word]) => !/^\p{Lu}/u.test(word) && !isAddress(word));
  const stops = count(lines, (line) => line.length === 1 && /^\p{P}(?:$|[/_|])/u.test(line[0]));
  const endsSentence = (line: string[]): boolean =>
    line.length > 4 || (line.length > 1 && /^[.!?]/.test(line[line.length - 1]));
  return lines.length >= 5 && stops > lines.length / 50 && share(lines, endsSentence) < 0.01;
}

function likeliest(lines: string[][], tagset: Tagset): Evidence {
  const all = SEPARATORS.map((separator) => weigh(lines, separator, tagset));
  const [best, second] = all.toSorted((a, b) => b.tagged - a.tagged);
  if (second.tagged > 1 && second.tagged > best.tagged / 2 && second.tagged > best.words / 100) {
    throw ambiguity(`tags follow both ${best.separator} and ${second.separator}`, "separator");
  }
  return best;
}

function weigh(lines: string[][], separator: string, tagset: Tagset): Evidence {
  let words = 0;
  /** Suffixes that are tags of the model, or surely meant as tags. */
  let [fitting, meant] = [0, 0];
  /** Tags of one letter after an unusual separator. */
  let letters = 0;
  /** Lines that have a suffix on every word, in tags that the model lacks. */
  let foreignLines = 0;
  const others: [stem: string, suffix: string][] = [];
  for (const line of lines) {
    words += line.length;
    const isJoined = line.every((word) => word.includes(separator));
    let [foreign, suffixed, isTelling] = [0, 0, false];
    for (const word of line) {
      const parts = word.includes(separator) ? splitSuffix(word, separator) : undefined;
      if (!parts) continue;
      const [stem, suffix] = parts;
      suffixed++;
      if (tagset === Tagset.ANY ? isWellKnownTag(suffix) && looksLikeTag(suffix) : tagset.has(suffix)) {
        // MAX_NUM, ._. and one x_X are no reason to leave the usual separator.
        const isName = separator !== "/" && (/^[\p{Lu}\d_]+$/u.test(stem) || !/\p{L}/u.test(suffix));
        if (separator !== "/" && !isName && suffix.length < 2 && line.length > 1) letters++;
        else if (!isName || isJoined) fitting++;
        continue;
      }
      const isMeant = isMeantAsTag(stem, suffix, tagset) && (separator === "/" || /\p{Ll}/u.test(stem));
      if (isMeant) meant++;
      else others.push(parts);
      foreign++;
      isTelling ||= isMeant || /^[.,!?。，।]$/.test(stem);
    }
    if (isTelling && line.length > 2 && suffixed === line.length && foreign > line.length / 2) foreignLines++;
  }

  if (letters + fitting > 1 && letters + fitting >= words / 100) fitting += letters;
  const suffixed = fitting + meant + others.length;
  const isThroughout = words > 2 && suffixed > 0.9 * words;
  const capitals = others.filter(([stem, suffix]) => standsOut(stem, suffix));
  const small = others.filter(([, suffix]) => !looksLikeTag(suffix));
  const isSmallTagset = tagset.tags.length > 0 && share(tagset.tags, looksLikeTag) < 0.5;
  // Underscores join the syllables of Vietnamese words and the parts of names, so there a recurring end says nothing.
  const hasSmallTags = separator !== "_" && recurring(small, 2) >= Math.max(4, words / 30);
  const fullyTagged =
    hasSmallTags ||
    (foreignLines > 0 && small.length > capitals.length) ||
    (isThroughout &&
      (isSmallTagset || fitting < suffixed / 2 || meant + capitals.length >= Math.max(5, words / 20)));
  const marked = capitals.length + meant;
  const isTelling = marked > 1 || capitals.some(([, suffix]) => suffix.length > 3);
  const capitalTags =
    foreignLines > 0 ||
    fitting + meant > 0.6 * words ||
    (isTelling && marked >= (separator === "_" ? Math.max(2, words / 15) : words / 30)) ||
    recurring(
      capitals.filter(([stem]) => /^\p{Ll}+$/u.test(stem)),
      3,
    ) > 0;
  const tagged = fullyTagged ? suffixed : fitting + meant + (capitalTags ? capitals.length : 0);
  // Of two separators on every word, as in `dog/NOUN_SG`, the one before the model's tags wins.
  return {
    separator,
    words,
    tagged: tagged + (isThroughout && tagset !== Tagset.ANY ? 2 * fitting : 0),
    fullyTagged,
    capitalTags,
  };
}

/** How many words have a suffix that follows at least `least` different stems. */
function recurring(parts: [stem: string, suffix: string][], least: number): number {
  const stems = new Map<string, Set<string>>();
  for (const [stem, suffix] of parts) stems.set(suffix, (stems.get(suffix) ?? new Set<string>()).add(stem));
  return count(parts, ([, suffix]) => stems.get(suffix)!.size >= least);
}
