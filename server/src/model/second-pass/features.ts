// What the second pass knows of a token. Model files hold weights for these features, so they are part of the format.
import { grown, type Lattice } from "../../hmm/lattice.js";
import { Casing } from "../counts/words.js";
import { NO_VECTOR } from "../vectors/vectors.js";
import { Band, BOUNDARY_TRAITS, Look, type Traits } from "./traits.js";

/** No feature looks further than this, so a window on a long sentence sees what the whole does. */
const REACH = 12;
/** How far tags count without regard to their order. */
const BAG_REACH = 5;
/** A token whose best tag has this marginal after the first pass is left as it is. */
const SURE = 0.99;
/** More than one token can have. */
const MAX_FEATURES = 128;
const NO_TAG = -1;
/** Verbs, as the usual tagsets name them. */
const VERB = /^(?:V|AUX|MD)/i;

/** The hashes of features. */
export class FeatureList {
  hashes = new Int32Array(256);
  length = 0;

  /** Makes room for the features of one token. */
  reserve(): void {
    if (this.length + MAX_FEATURES > this.hashes.length)
      this.hashes = grown(this.hashes, this.length + MAX_FEATURES);
  }

  add(kind: number, about: number): void {
    const hash = join(about, kind);
    const stirred = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
    this.hashes[this.length++] = stirred ^ (stirred >>> 13);
  }
}

/** Adds the features that a word has wherever it stands. */
export function addWordFeatures(word: Traits, list: FeatureList): void {
  list.reserve();
  list.add(1, 0);
  list.add(2, join(word.band, 2 * word.look + Number(word.vector === NO_VECTOR)));
  list.add(3, word.key);
  list.add(4, word.ending);
  list.add(5, join(word.shortEnding, word.look));
  list.add(6, word.shape);
}

/** A sentence after the first pass. */
export class Survey {
  /** [tokens] Those of them that are in doubt come first. */
  doubts = new Int32Array(64);
  doubtCount = 0;
  /** [tokens] The likeliest tag, and for a token in doubt the next. */
  private best = new Int32Array(64);
  private second = new Int32Array(64);
  /** [tokens + 1] How many earlier words have a capital that tells something, and how many could have. */
  private capitalsBefore = new Int32Array(64);
  private casedBefore = new Int32Array(64);
  private tokens = 0;
  private words: readonly Traits[] = [];
  /** [tags] */
  private readonly isVerb: boolean[];
  /** [tags + 1] The number of the last bag that held each tag. */
  private readonly bags: Float64Array;
  private bag = 0;

  constructor(tags: readonly string[]) {
    this.isVerb = tags.map((tag) => VERB.test(tag));
    this.bags = new Float64Array(tags.length + 1);
  }

  read(lattice: Lattice, marginals: Float64Array, words: readonly Traits[]): void {
    const { tokens, firstNode, tags } = lattice;
    if (tokens >= this.best.length) {
      this.capitalsBefore = grown(this.capitalsBefore, tokens + 1);
      this.casedBefore = grown(this.casedBefore, tokens + 1);
      this.best = grown(this.best, tokens + 1);
      this.second = grown(this.second, tokens + 1);
      this.doubts = grown(this.doubts, tokens + 1);
    }
    this.words = words;
    this.tokens = tokens;
    this.doubtCount = 0;
    for (let token = 0; token < tokens; token++) {
      const first = firstNode[token + 1];
      const end = firstNode[token + 2];
      let best = first;
      for (let node = first + 1; node < end; node++) if (marginals[node] > marginals[best]) best = node;
      this.best[token] = tags[best];
      if (marginals[best] >= SURE) continue;
      let second = best === first ? first + 1 : first;
      for (let node = second + 1; node < end; node++)
        if (node !== best && marginals[node] > marginals[second]) second = node;
      this.second[token] = tags[second];
      this.doubts[this.doubtCount++] = token;
    }
    if (this.doubtCount > 0) this.countCapitals();
  }

  /** Adds the features that a token in doubt has from its sentence. */
  addFeatures(token: number, list: FeatureList): void {
    const word = this.words[token];
    const best = this.best[token];
    const second = this.second[token];
    const choice = join(Math.min(best, second), Math.max(best, second));
    const before = this.wordAt(token - 1);
    const after = this.wordAt(token + 1);
    const capitals = join(word.look, this.capitalsAround(token));
    list.reserve();
    list.add(7, join(best, second));
    list.add(8, join(this.tagAt(token - 1), this.tagAt(token + 1)));
    list.add(9, join(before.key, after.key));
    list.add(10, join(word.look, join(before.look, after.look)));
    list.add(11, capitals);
    list.add(12, join(capitals, join(word.band, choice)));
    list.add(13, join(word.look, 4 * Math.min(token, 3) + Math.min(this.tokens - 1 - token, 3)));
    this.addSide(token, -1, 100, choice, list);
    this.addSide(token, 1, 200, choice, list);
  }

  private addSide(token: number, step: number, kind: number, choice: number, list: FeatureList): void {
    const word = this.words[token];
    const near = this.wordAt(token + step);
    const far = this.wordAt(token + 2 * step);
    const nearTag = this.tagAt(token + step);
    const farTag = this.tagAt(token + 2 * step);
    list.add(kind, near.key);
    list.add(kind + 1, far.key);
    list.add(kind + 2, join(word.key, near.key));
    list.add(kind + 3, join(word.key, nearTag));
    list.add(kind + 4, join(word.key, farTag));
    list.add(kind + 5, join(nearTag, farTag));
    list.add(kind + 6, near.ending);
    list.add(kind + 7, join(word.shape, near.shape));
    list.add(kind + 8, join(near.key, farTag));
    list.add(kind + 9, join(far.key, nearTag));
    list.add(kind + 10, near.beginning);
    list.add(kind + 11, join(word.shortEnding, near.shortEnding));

    const verb = this.nearestVerb(token, step);
    const place = verb < 0 ? 0 : join(this.best[verb], Math.min(Math.abs(verb - token), 4));
    list.add(kind + 12, verb < 0 ? 0 : this.words[verb].key);
    list.add(kind + 13, join(word.key, place));
    list.add(kind + 14, join(choice, place));

    const bag = ++this.bag;
    for (let distance = 2; distance <= BAG_REACH; distance++) {
      const tag = this.tagAt(token + distance * step);
      if (this.bags[tag + 1] !== bag) list.add(kind + 15, join(choice, tag));
      if (tag === NO_TAG) break;
      this.bags[tag + 1] = bag;
    }
  }

  private countCapitals(): void {
    const { words, capitalsBefore, casedBefore } = this;
    for (let token = 0; token < this.tokens; token++) {
      const { look } = words[token];
      const isCapital = look === Casing.Capital || look === Casing.Upper;
      capitalsBefore[token + 1] = capitalsBefore[token] + Number(isCapital);
      casedBefore[token + 1] = casedBefore[token] + Number(isCapital || look === Casing.Lower);
    }
  }

  private nearestVerb(token: number, step: number): number {
    const end = step < 0 ? Math.max(-1, token - REACH - 1) : Math.min(this.tokens, token + REACH + 1);
    for (let other = token + step; other !== end; other += step)
      if (this.isVerb[this.best[other]]) return other;
    return -1;
  }

  /** The share of the other words that have a capital, in quarters; -1 where none could. */
  private capitalsAround(token: number): number {
    const { capitalsBefore: capitalSums, casedBefore: casedSums } = this;
    const first = Math.max(0, token - REACH);
    const end = Math.min(this.tokens, token + REACH + 1);
    const capitals = capitalSums[end] - capitalSums[token + 1] + capitalSums[token] - capitalSums[first];
    const cased = casedSums[end] - casedSums[token + 1] + casedSums[token] - casedSums[first];
    return cased === 0 ? -1 : Math.ceil((4 * capitals) / cased);
  }

  private wordAt(token: number): Traits {
    return token >= 0 && token < this.tokens ? this.words[token] : BOUNDARY_TRAITS;
  }

  private tagAt(token: number): number {
    return token >= 0 && token < this.tokens ? this.best[token] : NO_TAG;
  }
}

/** A word's vector is weighed twice: by how well the word is known, and by whether it has a capital. */
export const VECTOR_SLOTS = 5;

export function bandSlot({ band }: Traits): number {
  return band < Band.Rare ? 0 : band < Band.Common ? 1 : 2;
}

export function lookSlot({ look }: Traits): number {
  return look === Casing.Lower || look === Look.Uncased ? 3 : 4;
}

function join(first: number, second: number): number {
  return (Math.imul(first ^ (first >>> 15), 0x2c1b3c6d) + Math.imul(second + 1, 0x9e3779b1)) | 0;
}
