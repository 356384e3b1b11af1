import { Forms } from "../corpus/forms.js";
import { grown, Lattice, OPEN } from "../hmm/lattice.js";
import { statisticsOf, withClasses } from "./classes/classes.js";
import { lowerBound } from "./counts/count-table.js";
import { BOUNDARY, FIRST_TAG, indexOfEach, UNTAGGED } from "./counts/counts.js";
import { addCounts, idOf, totalOf } from "./counts/lexicon.js";
import { pairCount } from "./counts/pairs.js";
import type { Statistics } from "./counts/statistics.js";
import { CASINGS, fingerprint, spell } from "./counts/words.js";
import type { Model, PackedModel, Sequence } from "./model.js";
import { SecondPass } from "./second-pass/second-pass.js";
import { traitsWith } from "./second-pass/traits.js";
import type { TrainedData } from "./trained-data.js";
import { type Describe, describeWith } from "./weights/describe.js";
import { Edges } from "./weights/edges.js";
import { Entry, groupsAt, nodeOf, type Words } from "./weights/entry.js";
import { Vocabulary } from "./weights/vocabulary.js";

const scratch = new Lattice();
const ranges = new Forms();

/**
 * A bigram HMM whose transitions see the previous word and whose emissions see the previous tag.
 * The edge from tag s on word v to tag t on word w weighs
 *
 *     p(t | s, v) · p(s | t, w) / p(s | t) · boost(v, s, w, t)
 *
 * and the node p(t | w) / p(t). By Bayes' rule the middle terms and the node make p(w | t, s) up to a constant.
 * A `SecondPass` may then scale the nodes.
 */
export class TrainedModel implements Model {
  readonly isLiteral = false;
  readonly tags: readonly string[];
  readonly tagIndex: ReadonlyMap<string, number>;
  private readonly vocabulary: Vocabulary;
  private readonly edges: Edges;
  private readonly secondPass?: SecondPass;
  private readonly words: Words;

  /** Tuning passes `describe`, to share work between models that differ only in smoothing. */
  constructor(
    readonly data: TrainedData,
    private readonly statistics: Statistics = statisticsOf(data),
    describe: Describe = withClasses(describeWith(data.guesser, statistics), data, statistics),
  ) {
    this.tags = data.counts.tags;
    this.tagIndex = indexOfEach(this.tags);
    this.vocabulary = new Vocabulary(data, statistics, describe, traitsWith(data, statistics.lexicon));
    this.words = { arena: this.vocabulary.arena, entries: new Int32Array(64) };
    this.secondPass = data.secondPass && new SecondPass(data.secondPass, this.tags, data.vectors);
    this.edges = new Edges(this.vocabulary, statistics, data.smoothing, data.scheme === "none");
  }

  knows(form: string): boolean {
    const { lexicon } = this.statistics;
    return totalOf(lexicon, idOf(lexicon, spell(form).key)) > 0;
  }

  describeForm(form: string): string {
    return this.knows(form) ? "seen in training" : "unseen in training";
  }

  countsOf(form: string): Map<string, number> {
    const { lexicon } = this.statistics;
    const counts = new Float64Array(this.tags.length);
    for (let casing = 0; casing < CASINGS; casing++)
      addCounts(lexicon, idOf(lexicon, spell(form).key), casing, counts);
    for (const [tag, gain] of this.data.moved?.get(spell(form).key) ?? [])
      counts[this.tagIndex.get(tag)!] -= gain;
    return new Map(this.tags.flatMap((tag, index) => (counts[index] > 0 ? [[tag, counts[index]]] : [])));
  }

  wasTrainedOn(forms: readonly string[]): boolean {
    const { sentences } = this.data;
    const hash = fingerprint(forms);
    return sentences[lowerBound(sentences, 0, sentences.length, hash)] === hash;
  }

  refusalOf(): undefined {}

  build(lattice: Lattice, sequence: Sequence): void {
    const words = this.buildOpen(lattice, sequence);
    this.secondPass?.adjust(lattice, words);
    const { confirmed, wanted } = sequence;
    const { firstNode, tags, weights, openWeights } = lattice;
    for (let token = 0; token < confirmed.length; token++) {
      const written = confirmed[token];
      if (written === OPEN && !wanted) continue;
      for (let node = firstNode[token + 1]; node < firstNode[token + 2]; node++)
        weights[node] = written === OPEN || written === tags[node] ? openWeights[node] : 0;
    }
  }

  /**
   * Fills the lattice from the HMM alone, as if nothing were confirmed. A tag that is a candidate only for being
   * confirmed or wanted has just its open weight.
   */
  buildOpen(lattice: Lattice, sequence: Sequence): Words {
    const { cutBefore, cutAfter } = sequence;
    const additions = this.lookUpWidened(sequence);
    this.fill(lattice, sequence.forms.length);
    for (const [token, tag] of additions)
      lattice.weights[lattice.tags.indexOf(tag, lattice.firstNode[token + 1])] = 0;
    if (cutBefore) lattice.detach(1);
    if (cutAfter) lattice.detach(lattice.columns - 1);
    return this.words;
  }

  buildBare(lattice: Lattice, forms: Forms): void {
    this.lookUp(forms);
    this.fill(lattice, forms.count);
    this.secondPass?.adjust(lattice, this.words);
  }

  ownEvidence(sequence: Sequence, isLesson: boolean): number[] {
    const { forms, confirmed } = sequence;
    const { vocabulary, edges, secondPass } = this;
    const wasTrainedOn = this.wasTrainedOn(forms);
    const times = Number(wasTrainedOn) + (isLesson ? this.data.lessonWeight : 0);
    const factors =
      wasTrainedOn && secondPass
        ? secondPass.leadsIn(scratch, this.buildOpen(scratch, sequence), confirmed)
        : forms.map(() => 1);
    if (times === 0) return factors;

    this.lookUpWidened({ forms, confirmed });
    const { ints } = vocabulary.arena;
    let codeBefore = BOUNDARY;
    for (let token = 0; token <= forms.length; token++) {
      const [before, entry] = [this.words.entries[token], this.words.entries[token + 1]];
      const [idBefore, id] = [ints[before + Entry.Id], ints[entry + Entry.Id]];
      const isEnd = token === forms.length;
      const code = isEnd ? BOUNDARY : confirmed[token] === OPEN ? UNTAGGED : confirmed[token] + FIRST_TAG;
      const count = pairCount(this.statistics.pairs, id, idBefore, code, codeBefore);
      if (count > 0) {
        const gone = Math.min(times, count);
        const isLinked = code !== UNTAGGED && codeBefore !== UNTAGGED;
        const chance = isLinked
          ? edges.chance(nodeOf(ints, before, codeBefore), nodeOf(ints, entry, code))
          : 1;
        const pair =
          id > 0 && idBefore > 0 ? edges.boost(count - gone, chance) / edges.boost(count, chance) : 1;
        const link = (seenFromBefore: boolean): number =>
          isLinked
            ? pair *
              vocabulary.next.forget(groupsAt(ints, before), codeBefore, code, gone, !seenFromBefore) *
              vocabulary.previous.forget(groupsAt(ints, entry), code, codeBefore, gone, seenFromBefore)
            : pair;
        if (code >= FIRST_TAG) factors[token] *= link(false) * vocabulary.forget(entry, code, gone);
        if (codeBefore >= FIRST_TAG) factors[token - 1] *= link(true);
      }
      codeBefore = code;
    }
    return factors;
  }

  pack(): PackedModel {
    return { data: this.data, statistics: this.statistics };
  }

  /** Sets `words`. */
  private lookUp(forms: Forms): void {
    const { vocabulary, words } = this;
    if (vocabulary.tidy() || this.edges.isFull) this.edges.clear();
    if (forms.count + 2 > words.entries.length) words.entries = grown(words.entries, forms.count + 2);
    vocabulary.lookUp(forms, words.entries);
  }

  /** Sets `words`, and returns the tags that are candidates only for being confirmed or wanted. */
  private lookUpWidened({ forms, confirmed, wanted }: Sequence): [token: number, tag: number][] {
    this.lookUp(ranges.of(forms));
    const { arena, entries } = this.words;
    const additions: [number, number][] = [];
    for (let token = 0; token < forms.length; token++) {
      if (confirmed[token] === OPEN && !wanted?.[token]) continue;
      const others = wanted?.[token]?.flatMap((tag) => this.tagIndex.get(tag) ?? []) ?? [];
      const added = [confirmed[token], ...others].filter(
        (tag) => tag !== OPEN && nodeOf(arena.ints, entries[token + 1], tag + FIRST_TAG) < 0,
      );
      if (added.length > 0)
        entries[token + 1] = this.vocabulary.widened(entries[token + 1], forms[token], added);
      for (const tag of added) additions.push([token, tag]);
    }
    return additions;
  }

  /** Fills the lattice from `words`. */
  private fill(lattice: Lattice, tokens: number): void {
    const { vocabulary, edges } = this;
    const { entries } = this.words;
    edges.prefetch(entries, tokens + 2);
    lattice.reset();
    for (let column = 1; column <= tokens; column++)
      vocabulary.addColumn(lattice, entries[column], edges.between(entries[column - 1], entries[column]));
    lattice.addBoundary(edges.between(entries[tokens], entries[tokens + 1]));
    lattice.edges = edges.cells;
  }
}
