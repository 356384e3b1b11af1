// Which words a token stands for.
import { Features } from "./classifier.js";
import { hashOf, mix } from "./hash.js";
import { Fact, factOf, keyOf, type Lexicon, type Token } from "./lexicon.js";
import { NO_TOKEN } from "./sentence-ends.js";
import { fold, unitsOf } from "./units.js";

/**
 * Rewrites `prefix + stem + suffix` as `head + stem + tail`, in which tabs part the words. All are folded.
 * `du` has the prefix `du` and the head `de⇥le`; `Ann's` has the suffix `'s` and the tail `⇥'s`.
 */
export interface Rule {
  prefix: string;
  suffix: string;
  head: string;
  tail: string;
  /** The stems that it was seen with, or none if they were so many that it may take any. */
  stems: string[];
}

export interface Expansion {
  /** Folded, between tabs. */
  words: string;
  rule: Rule;
  /** Whether only the known words that it makes speak for it. */
  isByAnalogy: boolean;
}

/** A form that shares fewer characters with each of its words is learnt whole. */
const SHORTEST_STEM = 3;
const LONGEST_FORM = 60;
const LONGEST_AFFIX = 12;

export function rulesOf(tokens: Iterable<{ form: string; words?: string[] }>): Rule[] {
  const rules = new Map<string, Rule>();
  for (const { form, words } of tokens) {
    if (!words || form.length > LONGEST_FORM) continue;
    const [from, to] = [fold(form), fold(words.join("\t"))];
    const stem = stemOf(from, to);
    const [inForm, inWords] = stem ? [from.indexOf(stem), to.indexOf(stem)] : [from.length, to.length];
    const parts = {
      prefix: from.slice(0, inForm),
      suffix: from.slice(inForm + stem.length),
      head: to.slice(0, inWords),
      tail: to.slice(inWords + stem.length),
    };
    const name = JSON.stringify(parts);
    const { stems } = rules.get(name) ?? rules.set(name, { ...parts, stems: [] }).get(name)!;
    if (!stems.includes(stem) && stems.length < 4) stems.push(stem);
  }
  const isFree = ({ prefix, suffix, stems }: Rule): boolean =>
    prefix + suffix !== "" && stems.length > 1 && !stems.includes("");
  // Of rules that give the same words the first counts, so that forms share what is learnt of a free one.
  return [...rules.values()]
    .map((rule) => (isFree(rule) ? { ...rule, stems: [] } : rule))
    .sort((a, b) => Math.sign(a.stems.length) - Math.sign(b.stems.length));
}

function stemOf(form: string, words: string): string {
  for (let length = form.length; length >= SHORTEST_STEM; length--) {
    for (let start = 0; start + length <= form.length; start++) {
      const stem = form.slice(start, start + length);
      if (words.includes(stem) && start <= LONGEST_AFFIX) return stem;
    }
  }
  return "";
}

export class Expander {
  /** The rules' indexes, by suffix and then prefix. */
  private readonly index = new Map<string, Map<string, number[]>>();

  constructor(
    private readonly rules: readonly Rule[],
    private readonly loose: readonly number[],
  ) {
    rules.forEach(({ prefix, suffix }, rule) => {
      const byPrefix = this.index.get(suffix) ?? this.index.set(suffix, new Map()).get(suffix)!;
      (byPrefix.get(prefix) ?? byPrefix.set(prefix, []).get(prefix)!).push(rule);
    });
  }

  /** The ways to read token `at` as several words, each with its features. */
  options(tokens: readonly Token[], at: number, lexicon: Lexicon): { words: string; features: Features }[] {
    return this.expansionsOf(tokens[at], lexicon).map((expansion) => ({
      words: expansion.words,
      features: this.featuresOf(expansion, tokens, at, lexicon),
    }));
  }

  private expansionsOf({ form, key }: Token, lexicon: Lexicon): Expansion[] {
    if (this.rules.length === 0 || form.length > LONGEST_FORM || /[\s@]|:\/\//.test(form)) return [];
    const folded = fold(form);
    const fitting: number[] = [];
    for (let end = 0; end <= folded.length; end++) {
      const byPrefix = this.index.get(folded.slice(end));
      for (let start = 0; byPrefix && start <= end; start++)
        fitting.push(...(byPrefix.get(folded.slice(0, start)) ?? []));
    }
    const found: Expansion[] = [];
    for (const rule of fitting.sort((a, b) => a - b).map((each) => this.rules[each])) {
      const stem = folded.slice(rule.prefix.length, folded.length - rule.suffix.length);
      const words = rule.head + stem + rule.tail;
      const isByAnalogy = rule.stems.length > 0 && !rule.stems.includes(stem);
      if (/^\t|\t\t|\t$/.test(words) || found.some((other) => other.words === words)) continue;
      if (
        isByAnalogy &&
        (stem.length < SHORTEST_STEM || factOf(lexicon, Fact.Count, key) || !this.leastCount(words, lexicon))
      )
        continue;
      found.push({ words, rule, isByAnalogy });
    }
    return found;
  }

  private keysOf(words: string): number[] {
    return words.split("\t").map((word) => keyOf(unitsOf(word, this.loose)));
  }

  private leastCount(words: string, lexicon: Lexicon): number {
    return Math.min(...this.keysOf(words).map((key) => factOf(lexicon, Fact.Count, key)));
  }

  private featuresOf(
    { words, rule }: Expansion,
    tokens: readonly Token[],
    at: number,
    lexicon: Lexicon,
  ): Features {
    const around = [-3, -2, -1, 0, 1, 2].map((offset) => tokens[at + offset] ?? NO_TOKEN);
    const [, l2, l1, token, r1, r2] = around;
    const [tl3, tl2, tl1, , tr1, tr2] = around.map(({ key }) => factOf(lexicon, Fact.Tag, key));
    const name = hashOf([rule.prefix, rule.suffix, rule.head, rule.tail].join("\n"));
    const exact = hashOf(words);
    const keys = this.keysOf(words);
    const host = keys[rule.head.split("\t").length - 1];
    const least = Math.min(...keys.map((key) => factOf(lexicon, Fact.Count, key)));
    const expands = factOf(lexicon, Fact.Expands, token.key);
    const stem = fold(token.form).slice(rule.prefix.length, token.form.length - rule.suffix.length);
    const features = new Features(4);
    features.add(expands);
    features.add(expands, Math.sign(least), Math.sign(rule.stems.length));
    features.add(Math.sign(expands), least, Math.min(stem.length, 4), Math.sign(rule.stems.length));
    const [isKnown, hostCount] = [Math.sign(expands), factOf(lexicon, Fact.Count, host)];
    const isPart = factOf(lexicon, Fact.IsPart, host);
    features.add(isKnown, hostCount);
    features.add(isKnown, isPart);
    features.add(isKnown, factOf(lexicon, Fact.Tag, host));
    features.add(name, isKnown, hostCount);
    features.add(name, isKnown, Math.sign(hostCount), Math.min(stem.length, 3));
    features.add(name, isKnown, Math.sign(hostCount), tr1);
    features.add(isKnown, Math.sign(hostCount), hashOf(words.slice(words.lastIndexOf("\t"))), tr1);
    const follows = (before: number, key: number): number => factOf(lexicon, Fact.Follows, mix(before, key));
    const [countBefore, countAfter] = [l1, r1].map(({ key }) => factOf(lexicon, Fact.Count, key));
    features.add(follows(l1.key, keys[0]), countBefore);
    features.add(follows(keys.at(-1)!, r1.key), countAfter);
    features.add(exact, follows(l1.key, keys[0]), countBefore);
    features.add(name, follows(keys.at(-1)!, r1.key), countAfter);
    features.add(isKnown, follows(keys[0], keys[1]), hostCount);
    features.add(host);
    features.add(name);
    features.add(name, expands);
    features.add(name, isKnown, Math.sign(least));
    features.add(name, isKnown, factOf(lexicon, Fact.Tag, host));
    features.add(name, token.first.shape);
    features.add(name, Math.min(stem.length, 6));
    features.add(name, hashOf(stem.slice(-1)));
    features.add(name, hashOf(stem.slice(-2)));
    features.add(name, hashOf(stem.slice(0, 2)));
    features.add(name, tl1);
    features.add(name, tr1);
    features.add(name, l1.key);
    features.add(name, r1.key);
    features.add(exact);
    features.add(exact, token.key);
    features.add(exact, token.first.shape);
    features.add(exact, l1.key);
    features.add(exact, r1.key);
    features.add(exact, l2.key);
    features.add(exact, r2.key);
    features.add(exact, l1.last.ending);
    features.add(exact, hashOf(l1.form.slice(-3)));
    features.add(exact, hashOf(l1.form.slice(-1)), l1.first.shape);
    features.add(exact, tl1);
    features.add(exact, tl2, tl1);
    features.add(exact, tl2, l1.key);
    features.add(exact, l2.key, tl1);
    features.add(exact, tl3, tl2, tl1);
    features.add(exact, tr1, r1.first.shape);
    features.add(exact, tr1, tr2);
    return features;
  }
}

/** Folded words in the spelling of their token: its own characters as far as they agree, and then its case. */
export function spell(words: string, form: string): string[] {
  const written = [...form.normalize()];
  const letters = [...words];
  const isUpper = /\p{Lu}.*\p{Lu}/u.test(form) && !/\p{Ll}/u.test(form);
  const spelt = letters.map((letter) => (isUpper ? letter.toUpperCase() : letter));
  let [from, next] = [0, 0];
  for (; from < letters.length; from++) {
    if (letters[from] === "\t") continue;
    if (fold(written[next] ?? "") !== letters[from]) break;
    spelt[from] = written[next++];
  }
  for (let at = letters.length - 1, last = written.length - 1; at >= from && last >= next; at--) {
    if (letters[at] === "\t") continue;
    if (fold(written[last]) !== letters[at]) break;
    spelt[at] = written[last--];
  }
  if (/^\p{Lu}/u.test(form) && from === 0) spelt[0] = spelt[0].toUpperCase();
  return spelt.join("").split("\t");
}
