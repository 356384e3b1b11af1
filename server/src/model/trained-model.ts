import { type Lattice, OPEN } from "../hmm/lattice.js";
import { lowerBound, seek } from "./count-table.js";
import { BOUNDARY, type Counts, FIRST_TAG, UNTAGGED } from "./counts.js";
import { guess, type Guesser } from "./guesser.js";
import { idOf, totalOf } from "./lexicon.js";
import { indexOfEach, type Model, type Sequence } from "./model.js";
import type { Smoothing } from "./smoothing.js";
import { gatherStatistics, LEVELS, type Statistics } from "./statistics.js";
import type { Scheme } from "./tags.js";
import { type Entry, type Guess, Vocabulary } from "./vocabulary.js";
import { fingerprint, spell } from "./words.js";

/** Everything that defines a trained model, as plain data that can go to a file or a worker. */
export interface TrainedData {
  counts: Counts;
  guesser: Guesser;
  smoothing: Smoothing;
  scheme: Scheme;
  /** The sorted fingerprints of the training sentences. */
  sentences: Int32Array;
  /** How many times each confirmed tag was counted when the model was adapted; 0 if it was not. */
  lessonWeight: number;
  /** Who made the training data, and under which licence. */
  credit: string;
}

/**
 * A bigram HMM whose transitions see the previous word and whose emissions see the previous tag.
 * The edge from tag s on word v to tag t on word w weighs
 *
 *     p(t | s, v) · p(s | t, w) / p(s | t) · boost(v, s, w, t)
 *
 * and the node p(t | w) / p(t). By Bayes' rule the middle terms and the node make p(w | t, s) up to a constant.
 */
export class TrainedModel implements Model {
  readonly kind = "trained";
  readonly tags: readonly string[];
  readonly tagIndex: ReadonlyMap<string, number>;
  private readonly vocabulary: Vocabulary;
  /** [pairs] Filled as they are needed. */
  private readonly boosts: Float64Array;

  /** Tuning passes the last two arguments, to share work between models that differ only in smoothing. */
  constructor(
    readonly data: TrainedData,
    private readonly statistics: Statistics = gatherStatistics(data.counts),
    guessTags: Guess = (key, id, casing, into) =>
      guess(data.guesser, statistics.lexicon, key, id, casing, into),
  ) {
    this.tags = data.counts.tags;
    this.tagIndex = indexOfEach(this.tags);
    this.vocabulary = new Vocabulary(this.tags, data.scheme, data.smoothing, statistics, guessTags);
    this.boosts = new Float64Array(statistics.pairs.counts.length);
  }

  knows(form: string): boolean {
    const { lexicon } = this.statistics;
    return totalOf(lexicon, idOf(lexicon, spell(form).key)) > 0;
  }

  build(lattice: Lattice, { forms, confirmed, cutBefore, cutAfter }: Sequence): void {
    const { vocabulary } = this;
    vocabulary.tidy();
    lattice.reset();
    let before = vocabulary.boundary;
    for (let token = 0; token < forms.length; token++) {
      const entry = vocabulary.entry(forms[token], before.closes, confirmed[token]);
      const first = lattice.addColumn(entry.size, this.connect(lattice, before, entry));
      const { codes, weights } = vocabulary;
      for (let node = 0; node < entry.size; node++) {
        lattice.setNode(
          first + node,
          codes[entry.first + node] - FIRST_TAG,
          weights[entry.first + node],
          confirmed[token],
        );
      }
      before = entry;
    }
    lattice.addBoundary(this.connect(lattice, before, vocabulary.boundary));
    if (cutBefore) lattice.detach(1);
    if (cutAfter) lattice.detach(lattice.columns - 1);
  }

  ownEvidence({ forms, confirmed }: Sequence, isLesson: boolean): number[] {
    const { vocabulary } = this;
    const { sentences, lessonWeight } = this.data;
    const hash = fingerprint(forms);
    const wasTrainedOn = sentences[lowerBound(sentences, 0, sentences.length, hash)] === hash;
    const times = Number(wasTrainedOn) + (isLesson ? lessonWeight : 0);
    const factors = forms.map(() => 1);
    if (times === 0) return factors;

    let before = vocabulary.boundary;
    let codeBefore = BOUNDARY;
    for (let token = 0; token <= forms.length; token++) {
      const isEnd = token === forms.length;
      const entry = isEnd
        ? vocabulary.boundary
        : vocabulary.entry(forms[token], before.closes, confirmed[token]);
      const code = isEnd ? BOUNDARY : confirmed[token] === OPEN ? UNTAGGED : confirmed[token] + FIRST_TAG;
      const row = this.findPair(entry, before, code, codeBefore);
      if (row >= 0) {
        const count = this.statistics.pairs.counts[row];
        const gone = Math.min(times, count);
        const pair =
          entry.id > 0 && before.id > 0 ? this.boost(row, count - gone) / this.boost(row, count) : 1;
        const link = (seenFromBefore: boolean): number =>
          code === UNTAGGED || codeBefore === UNTAGGED
            ? pair
            : pair *
              vocabulary.next.forget(before.groups, codeBefore, code, gone, !seenFromBefore) *
              vocabulary.previous.forget(entry.groups, code, codeBefore, gone, seenFromBefore);
        if (code >= FIRST_TAG) factors[token] *= link(false) * vocabulary.forget(entry, code, gone);
        if (codeBefore >= FIRST_TAG) factors[token - 1] *= link(true);
      }
      before = entry;
      codeBefore = code;
    }
    return factors;
  }

  /** Adds the block of edges between two words, and returns its offset. */
  private connect(lattice: Lattice, before: Entry, entry: Entry): number {
    const block = lattice.addEdges(before.size * entry.size);
    const { edges } = lattice;
    const { codes, nextRows, previousRows } = this.vocabulary;
    const next = this.vocabulary.next.rows;
    const previous = this.vocabulary.previous.rows;
    const fromEnd = before.first + before.size;
    const toEnd = entry.first + entry.size;
    let edge = block;
    for (let to = entry.first; to < toEnd; to++) {
      const code = codes[to];
      const row = previousRows[to];
      for (let from = before.first; from < fromEnd; from++) {
        edges[edge++] = next[nextRows[from] + code] * previous[row + codes[from]];
      }
    }
    if (entry.id <= 0 || before.id <= 0 || edge - block === 1) return block;

    const { pairs } = this.statistics;
    const keysBefore = pairs.columns[1];
    const end = pairs.first[entry.id + 1];
    for (let row = seek(pairs, entry.id, before.id); row < end && keysBefore[row] === before.id; row++) {
      const boost = (this.boosts[row] ||= this.boost(row, pairs.counts[row]));
      const code = pairs.columns[2][row];
      const codeBefore = pairs.columns[3][row];
      for (let to = entry.first; to < toEnd; to++) {
        if (codes[to] !== code && code !== UNTAGGED) continue;
        edge = block + (to - entry.first) * before.size;
        for (let from = before.first; from < fromEnd; from++, edge++) {
          if (codes[from] === codeBefore || codeBefore === UNTAGGED) edges[edge] *= boost;
        }
      }
    }
    return block;
  }

  /** The extra weight of two tagged words that were seen together `count` times, given how often chance would pair them. */
  private boost(row: number, count: number): number {
    const { columns } = this.statistics.pairs;
    const [id, idBefore, code, codeBefore] = [
      columns[0][row],
      columns[1][row],
      columns[2][row],
      columns[3][row],
    ];
    const { next, previous } = this.vocabulary;
    const { pairBackoff, pairPower, pairRho } = this.data.smoothing;
    let expected = 1;
    if (code !== UNTAGGED && codeBefore !== UNTAGGED) {
      const gone = this.statistics.pairs.counts[row] - count;
      expected =
        ((next.count(LEVELS - 1, idBefore, codeBefore, code) - gone) *
          (previous.count(LEVELS - 1, id, code, codeBefore) - gone)) /
        (next.count(0, 0, codeBefore, code) - gone);
    }
    return count === 0 ? 1 : (1 + count / (pairBackoff * expected ** pairRho)) ** pairPower;
  }

  private findPair(entry: Entry, before: Entry, code: number, codeBefore: number): number {
    if (entry.id < 0) return -1;
    const { pairs } = this.statistics;
    const [, keysBefore, codes, codesBefore] = pairs.columns;
    const end = pairs.first[entry.id + 1];
    for (let row = seek(pairs, entry.id, before.id); row < end && keysBefore[row] === before.id; row++) {
      if (codes[row] === code && codesBefore[row] === codeBefore) return row;
    }
    return -1;
  }
}
