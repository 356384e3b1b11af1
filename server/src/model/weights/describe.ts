import { type Guesser, guessWith } from "../guesser/guesser.js";
import { idOf, totalOf } from "../counts/lexicon.js";
import { groupsOf, type Statistics } from "../counts/statistics.js";
import { Casing, casingAt, CASINGS, type Spelling } from "../counts/words.js";

/** What is known of a form before any smoothing. */
export interface Word {
  /** The key's number: 0 for the sentence boundary, -1 for an unseen word. */
  id: number;
  casing: number;
  groups: number[];
  /** Whether it is in lower case in text that uses no capitals, and so may be a name. */
  isCaseless: boolean;
  /** [tags] q(tag | word). It is good until the next word is described. */
  guessed: Float64Array;
}

/**
 * `isUnsure` says that the form's case means little: it has a capital where a sentence opens, or it is in lower
 * case in a sentence that opened without a capital.
 */
export type Describe = (spelling: Spelling, isUnsure: boolean) => Word;

/** How much a word's capitalised uses count for its uses in text without capitals. */
export const CASELESS_SHARE = 0.5;

export function describeWith(guesser: Guesser, statistics: Statistics): Describe {
  const { lexicon } = statistics;
  const guess = guessWith(guesser, lexicon);
  const guessed = new Float64Array(lexicon.tagCount);
  const asName = new Float64Array(lexicon.tagCount);
  const odds = CASELESS_SHARE * lexicon.capitalOdds;
  return ({ key, casing: written, isSmall }, isUnsure) => {
    const casing = casingAt(written, isUnsure);
    const isCaseless = isSmall && isUnsure;
    const id = idOf(lexicon, key);
    guess(key, id, casing, guessed);
    if (isCaseless && odds > 0 && totalOf(lexicon, id) === 0) {
      guess(key, id, Casing.Capital, asName);
      for (let tag = 0; tag < guessed.length; tag++)
        guessed[tag] = (guessed[tag] + odds * asName[tag]) / (1 + odds);
    }
    return { id, casing, groups: groupsOf(statistics, key, id, casing), isCaseless, guessed };
  };
}

/** Keeps every answer. */
export function remembering(describe: Describe): Describe {
  const known = Array.from({ length: 2 * CASINGS }, () => new Map<string, Word>());
  return (spelling, isUnsure) => {
    const words = known[2 * spelling.casing + Number(isUnsure)];
    let word = words.get(spelling.key);
    if (word) return word;
    word = describe(spelling, isUnsure);
    word.guessed = word.guessed.slice();
    words.set(spelling.key, word);
    return word;
  };
}
