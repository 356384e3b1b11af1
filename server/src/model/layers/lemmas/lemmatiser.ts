import { Slot } from "../../../corpus/layers.js";
import { idOf, totalOf } from "../../counts/lexicon.js";
import { HASH_SEED, hashText } from "../../counts/words.js";
import { agrees, type Inventory, type Tag } from "../inventory.js";
import { lemmaHash, type Tables } from "../tables.js";
import { pairHash, type Weights } from "../weights.js";
import type { Own, Word, Words } from "../words.js";
import { applyRule, parseRule, type Rule, ruleFor } from "./rules.js";

/** A lemma that a word may have within a class. */
export interface Lemma {
  lemma: string;
  /** The hashes of its weights that do not depend on the tag. */
  hashes: number[];
  rule: number;
  ending: number;
  /** The codes of the joint tags that the word had it with, and how often. */
  uses: [code: number, count: number][];
}

const RATE = 0.15;
const NEGLIGIBLE = 0.005;
const IDENTITIES = ["lower", "keep", "title"].map((casing) => parseRule(`${casing}\t\t\t\t`));

/**
 * Ranks the lemmas that a word was seen with, and those that the rules of its class make of it, by a log-linear model
 * of p(lemma | word, tag). Model files hold weights for its features, so a change to them is a change of the format.
 */
export class Lemmatiser {
  /** [classes] The rules by the ending that they cut. */
  private readonly rules: Map<string, Rule[]>[];
  private readonly longestCut: number;

  constructor(
    rules: readonly string[],
    classes: readonly string[],
    private readonly inventory: Inventory,
    private readonly tables: Tables,
    private readonly words: Words,
    private readonly weights: Weights,
  ) {
    this.rules = classes.map(() => new Map([["", [...IDENTITIES]]]));
    this.longestCut = 0;
    for (const text of rules) {
      const gap = text.indexOf("\t");
      const rule = parseRule(text.slice(gap + 1));
      const byEnding = this.rules[classes.indexOf(text.slice(0, gap))];
      if (!byEnding?.get(rule.cutEnd)?.push(rule)) byEnding?.set(rule.cutEnd, [rule]);
      this.longestCut = Math.max(this.longestCut, rule.cutEnd.length);
    }
  }

  /** The lemmas of a word in the tag's class, as they would be without its `own` use. */
  candidates(word: Word, { group, groupHash }: Tag, own?: Own): Lemma[] {
    const { form, key, casing } = word;
    const found = new Map<
      string,
      { rule: Rule; uses: Lemma["uses"]; same: number; other: number; elsewhere: number }
    >();
    const add = (lemma: string, rule: Rule): void =>
      void found.set(lemma, { rule, uses: [], same: 0, other: 0, elsewhere: 0 });
    for (let cut = 0; cut <= this.longestCut && cut < key.length; cut++) {
      for (const rule of this.rules[group].get(key.slice(key.length - cut)) ?? []) {
        const lemma = applyRule(rule, form, key, casing);
        if (lemma !== undefined && !found.has(lemma)) add(lemma, rule);
      }
    }
    let [same, other] = [0, 0];
    this.words.forEachUse(word, own, (code, count, isSameCasing) => {
      const slots = this.words.slotsAt(code);
      const lemma = slots[Slot.lemma];
      if (lemma === "") return;
      if (!found.has(lemma)) add(lemma, parseRule(ruleFor(key, casing, lemma)));
      const entry = found.get(lemma)!;
      const used = this.inventory.groupOf(slots);
      if (used >= 0 && used !== group) return void (entry.elsewhere += count);
      entry.uses.push([code, isSameCasing ? count : count / 4]);
      if (isSameCasing) [entry.same, same] = [entry.same + count, same + count];
      else [entry.other, other] = [entry.other + count, other + count];
    });
    const counted = this.countedFor(word, group, groupHash);
    return Array.from(found, ([lemma, entry]): Lemma => {
      const lower = lemma.toLowerCase();
      const text = hashText(HASH_SEED, lower);
      const keys = (hash: number): number =>
        band((this.tables.lemmas.get(hash) ?? 0) - Number(counted.includes(hash)));
      const [inClass, anywhere] = [keys(lemmaHash(text, groupHash)), keys(lemmaHash(text, 0))];
      const isForm = lower !== key && totalOf(this.tables.written, idOf(this.tables.written, lower)) > 0;
      const rule = pairHash(entry.rule.hash, groupHash);
      const capitals = pairHash(entry.rule.casing.charCodeAt(0), casing);
      const tail = (source: string, size: number): number =>
        hashText(HASH_SEED, source, Math.max(0, source.length - size));
      const cut = entry.rule.cutEnd.length;
      const hashes = [
        entry.rule.hash,
        rule,
        pairHash(rule, tail(key, cut + 1)),
        pairHash(rule, tail(key, cut + 2)),
        pairHash(rule, tail(key, cut + 3)),
        pairHash(rule, hashText(HASH_SEED, key, 0, Math.min(key.length, 2))),
        pairHash(rule, word.shape),
        pairHash(groupHash, tail(lower, 2)),
        pairHash(groupHash, tail(lower, 3)),
        pairHash(groupHash, tail(lower, 4)),
        pairHash(groupHash, capitals),
        pairHash(pairHash(groupHash, capitals), Math.min(key.length, 6)),
        inClass,
        Math.min(1, inClass),
        pairHash(Math.min(1, inClass), Math.min(lower.length, 7)),
        pairHash(groupHash, 4 * Math.min(1, inClass) + 2 * Math.min(1, anywhere) + Number(isForm)),
        pairHash(
          Number(lower === key),
          4 * Math.min(1, inClass) + 2 * Math.min(1, anywhere) + Number(isForm),
        ),
        Math.min(1, entry.same) + 2 * Math.min(1, entry.other),
        standing(entry.same, same),
        pairHash(standing(entry.other, other), Math.min(1, same)),
        pairHash(Math.min(1, entry.elsewhere), Math.min(1, same + other)),
      ].map(pairHash);
      return { lemma, hashes, rule: entry.rule.hash, ending: tail(lower, 2), uses: entry.uses };
    });
  }

  /** [lemmas] ln p(lemma | word, tag), up to a constant. */
  scores(lemmas: readonly Lemma[], tag: Tag): number[] {
    return this.hashesFor(lemmas, tag).map((own, place) => {
      let score = 0;
      for (const hash of lemmas[place].hashes) score += this.weights.at(hash);
      for (const hash of own) score += this.weights.at(hash);
      return score;
    });
  }

  /** One step towards a higher probability for the lemma at `right`. */
  learn(lemmas: readonly Lemma[], tag: Tag, right: number): void {
    const shares = sharesOf(this.scores(lemmas, tag), 1);
    if (shares[right] > 1 - NEGLIGIBLE) return;
    this.hashesFor(lemmas, tag).forEach((own, place) => {
      const error = shares[place] - Number(place === right);
      if (Math.abs(error) < NEGLIGIBLE) return;
      for (const hash of [...lemmas[place].hashes, ...own]) this.weights.step(hash, error, RATE);
    });
  }

  private hashesFor(lemmas: readonly Lemma[], tag: Tag): number[][] {
    const counts = lemmas.map(({ uses }) =>
      uses.reduce((sum, [code, count]) => (agrees(tag, this.words.slotsAt(code)) ? sum + count : sum), 0),
    );
    const total = counts.reduce((sum, count) => sum + count);
    return lemmas.map(({ rule, ending }, place) => {
      const hashes = [
        pairHash(standing(counts[place], total), -1),
        pairHash(Math.sign(counts[place]), -2),
        pairHash(rule, tag.hash),
        pairHash(rule, tag.xposHash),
      ];
      for (const value of tag.values)
        hashes.push(pairHash(rule, value), pairHash(ending, value ^ tag.groupHash));
      return hashes;
    });
  }

  /** The entries of `Tables.lemmas` that the word's own key counts in. */
  private countedFor(word: Word, group: number, groupHash: number): number[] {
    const hashes: number[] = [];
    this.words.forEachUse(word, undefined, (code) => {
      const slots = this.words.slotsAt(code);
      const text = hashText(HASH_SEED, slots[Slot.lemma].toLowerCase());
      hashes.push(lemmaHash(text, 0));
      if (this.inventory.groupOf(slots) === group) hashes.push(lemmaHash(text, groupHash));
    });
    return hashes;
  }
}

export function sharesOf(scores: readonly number[], sharpness: number): number[] {
  const best = scores.reduce((most, score) => Math.max(most, score));
  const weights = scores.map((score) => Math.exp(sharpness * (score - best)));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

function band(count: number): number {
  return count <= 0 ? 0 : count <= 1 ? 1 : count <= 3 ? 2 : 3;
}

/** How often a lemma was seen, and how large a share of all that is. */
function standing(count: number, total: number): number {
  return count > 0 ? band(count) + 4 * Math.ceil((4 * count) / total) : 0;
}
