import { FIRST_TAG, keyOf } from "../counts/counts.js";
import type { Lexicon } from "../counts/lexicon.js";
import { CASINGS, HASH_SEED, hashText } from "../counts/words.js";
import { Features } from "../guesser/features.js";
import { softmax } from "../guesser/guesser.js";
import type { Inventory } from "./inventory.js";
import { inEpochs, pairHash, Weights } from "./weights.js";

/** What a word's spelling and its relatives in the lexicon show. */
export interface Clues {
  /** Each has a weight for every part, and another for every part within a class. */
  hashes: Int32Array;
  /** Each has a weight for every whole tag. */
  endings: number[];
  /** Triples of slot, tag and value, as in `Features`. */
  votes: Float64Array;
}

const RARE = 50;
const RATE = 0.08;
const EPOCHS = 3;
const NEGLIGIBLE = 0.01;
const OWN = 1;
const SHARED = 1;
const ENDS = 3;

/**
 * A logistic regression from a word to its tag within a class. A tag's score is the sum of its parts' scores, so
 * what one ending says of the genitive holds for every tag that has it, seen or not.
 */
export class TagGuesser {
  private readonly features: Features;
  /** [parts] */
  private readonly byPart: Float64Array;
  /** [inventory] */
  private readonly byTag: Float64Array;

  constructor(
    private readonly inventory: Inventory,
    private readonly lexicon: Lexicon,
    private readonly weights: Weights,
  ) {
    this.features = new Features(lexicon);
    this.byPart = new Float64Array(inventory.partCount);
    this.byTag = new Float64Array(inventory.tags.length);
  }

  /** Fits the weights to the lexicon's rare words. */
  static fit(inventory: Inventory, lexicon: Lexicon): Weights {
    const { first, columns, counts } = lexicon.table;
    const weights = Weights.withRoomFor(128 * counts.length);
    const guesser = new TagGuesser(inventory, lexicon, weights);
    const samples: { clues: Clues; group: number; rows: number[] }[] = [];
    for (let word = 0; word + 1 < first.length; word++) {
      const byGroup = new Map<number, number[]>();
      for (let row = first[word]; row < first[word + 1]; row++) {
        const { group } = inventory.tags[columns[1][row] - FIRST_TAG];
        if (!byGroup.get(group)?.push(row)) byGroup.set(group, [row]);
      }
      let clues: Clues | undefined;
      for (const [group, rows] of byGroup) {
        if (inventory.groups[group].tags.length === 1 || rows.every((row) => counts[row] > RARE)) continue;
        clues ??= guesser.cluesOf(lexicon.keys[keyOf(word)], keyOf(word), word % CASINGS);
        samples.push({ clues, group, rows });
      }
    }
    inEpochs(samples, EPOCHS, ({ clues, group, rows }) => guesser.learn(clues, group, rows));
    return weights;
  }

  cluesOf(key: string, id: number, casing: number): Clues {
    const { features } = this;
    features.clear();
    features.add(key, id, casing);
    const endings = [];
    for (let size = 0; size <= Math.min(ENDS, key.length); size++)
      endings.push(pairHash(hashText(HASH_SEED, key, key.length - size), 1));
    return {
      hashes: features.hashes.slice(0, features.hashCount),
      endings,
      votes: features.votes.slice(0, features.voteCount),
    };
  }

  /** q(tag | word, class), for the class's tags in order. */
  guess({ hashes, endings, votes }: Clues, group: number): Float64Array {
    const { byPart, byTag, inventory } = this;
    const { values, mask } = this.weights;
    const { tags, parts } = inventory.groups[group];
    const scores = new Float64Array(tags.length);
    if (tags.length === 1) return scores.fill(1);
    byPart.fill(0);
    for (const hash of hashes) {
      const shared = pairHash(hash, 0);
      const own = pairHash(hash, tags[0].groupHash);
      for (const part of parts) byPart[part] += values[(shared + part) & mask] + values[(own + part) & mask];
    }
    for (let vote = 0; vote < votes.length; vote += 3) {
      const voter = inventory.tags[votes[vote + 1]];
      const slot = voteHash(votes[vote], voter.group === group);
      if (voter.group === group) byTag[voter.index] += votes[vote + 2] * values[slot & mask];
      for (const part of voter.parts) byPart[part] += votes[vote + 2] * values[(slot + 1 + part) & mask];
    }
    for (let place = 0; place < tags.length; place++) {
      const { index, parts: own } = tags[place];
      let score = byTag[index];
      byTag[index] = 0;
      for (let part = 1; part < own.length; part++) score += byPart[own[part]];
      for (let size = 0; size < endings.length; size++) score += values[(endings[size] + index) & mask];
      scores[place] = score;
    }
    softmax(scores, 1);
    return scores;
  }

  private learn(clues: Clues, group: number, rows: number[]): void {
    const { byPart, byTag, inventory, weights } = this;
    const { columns, counts } = this.lexicon.table;
    const { tags, parts } = inventory.groups[group];
    const guessed = this.guess(clues, group);
    const total = rows.reduce((sum, row) => sum + counts[row], 0);
    for (const row of rows) byTag[columns[1][row] - FIRST_TAG] = -counts[row] / total;
    byPart.fill(0);
    for (let place = 0; place < tags.length; place++) {
      const { index, parts: own } = tags[place];
      const error = (byTag[index] += guessed[place]);
      for (let part = 1; part < own.length; part++) byPart[own[part]] += error;
      if (Math.abs(error) > NEGLIGIBLE)
        for (const ending of clues.endings) weights.step(ending + index, error, 2 * RATE);
    }
    const wrong = parts.filter((part) => Math.abs(byPart[part]) > NEGLIGIBLE);
    for (const hash of clues.hashes) {
      const shared = pairHash(hash, 0);
      const own = pairHash(hash, tags[0].groupHash);
      for (const part of wrong) {
        weights.step(shared + part, byPart[part], RATE * SHARED);
        weights.step(own + part, byPart[part], RATE * OWN);
      }
    }
    const { votes } = clues;
    for (let vote = 0; vote < votes.length; vote += 3) {
      const voter = inventory.tags[votes[vote + 1]];
      const slot = voteHash(votes[vote], voter.group === group);
      if (voter.group === group) weights.step(slot, votes[vote + 2] * byTag[voter.index], 2 * RATE);
      for (const part of voter.parts) weights.step(slot + 1 + part, votes[vote + 2] * byPart[part], 2 * RATE);
    }
    for (const { index } of tags) byTag[index] = 0;
  }
}

function voteHash(slot: number, isOwnClass: boolean): number {
  return pairHash(slot + 1, isOwnClass ? 2 : 3);
}
