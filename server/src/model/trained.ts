import { Lattice, OPEN } from "../hmm/lattice.js";
import { statisticsOf, withClasses } from "./classes/classes.js";
import { lowerBound } from "./counts/count-table.js";
import { BOUNDARY, FIRST_TAG, indexOfEach, UNTAGGED } from "./counts/counts.js";
import { addCounts, idOf, totalOf } from "./counts/lexicon.js";
import { pairCount } from "./counts/pairs.js";
import type { Statistics } from "./counts/statistics.js";
import { CASINGS, fingerprint, spell } from "./counts/words.js";
import type { Model, PackedModel, Sequence } from "./model.js";
import { SecondPass } from "./second-pass/second-pass.js";
import { type Traits, traitsWith } from "./second-pass/traits.js";
import type { TrainedData } from "./trained-data.js";
import { type Describe, describeWith } from "./weights/describe.js";
import { Edges } from "./weights/edges.js";
import { Vocabulary } from "./weights/vocabulary.js";

const scratch = new Lattice();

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

  /** Tuning passes `describe`, to share work between models that differ only in smoothing. */
  constructor(
    readonly data: TrainedData,
    private readonly statistics: Statistics = statisticsOf(data),
    describe: Describe = withClasses(describeWith(data.guesser, statistics), data, statistics),
  ) {
    this.tags = data.counts.tags;
    this.tagIndex = indexOfEach(this.tags);
    this.vocabulary = new Vocabulary(data, statistics, describe, traitsWith(data, statistics.lexicon));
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
    for (let token = 0; token < words.length; token++) {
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
  buildOpen(lattice: Lattice, { forms, confirmed, wanted, cutBefore, cutAfter }: Sequence): Traits[] {
    const { vocabulary, edges } = this;
    const words = new Array<Traits>(forms.length);
    this.startSequence();
    lattice.reset();
    let before = vocabulary.boundary;
    for (let token = 0; token < forms.length; token++) {
      const others = wanted?.[token]?.flatMap((tag) => this.tagIndex.get(tag) ?? []);
      const entry = vocabulary.advance(forms[token], confirmed[token], others);
      vocabulary.writeNodes(entry, lattice, lattice.addColumn(entry.size, edges.between(before, entry)));
      words[token] = entry.traits;
      before = entry;
    }
    lattice.addBoundary(edges.between(before, vocabulary.boundary));
    lattice.edges = edges.cells;
    if (cutBefore) lattice.detach(1);
    if (cutAfter) lattice.detach(lattice.columns - 1);
    return words;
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

    this.startSequence();
    let before = vocabulary.boundary;
    let codeBefore = BOUNDARY;
    for (let token = 0; token <= forms.length; token++) {
      const isEnd = token === forms.length;
      const entry = isEnd ? vocabulary.boundary : vocabulary.advance(forms[token], confirmed[token]);
      const code = isEnd ? BOUNDARY : confirmed[token] === OPEN ? UNTAGGED : confirmed[token] + FIRST_TAG;
      const count = pairCount(this.statistics.pairs, entry.id, before.id, code, codeBefore);
      if (count > 0) {
        const gone = Math.min(times, count);
        const isLinked = code !== UNTAGGED && codeBefore !== UNTAGGED;
        const chance = isLinked
          ? edges.chance(vocabulary.nodeOf(before, codeBefore), vocabulary.nodeOf(entry, code))
          : 1;
        const pair =
          entry.id > 0 && before.id > 0 ? edges.boost(count - gone, chance) / edges.boost(count, chance) : 1;
        const link = (seenFromBefore: boolean): number =>
          isLinked
            ? pair *
              vocabulary.next.forget(before.groups, codeBefore, code, gone, !seenFromBefore) *
              vocabulary.previous.forget(entry.groups, code, codeBefore, gone, seenFromBefore)
            : pair;
        if (code >= FIRST_TAG) factors[token] *= link(false) * vocabulary.forget(entry, code, gone);
        if (codeBefore >= FIRST_TAG) factors[token - 1] *= link(true);
      }
      before = entry;
      codeBefore = code;
    }
    return factors;
  }

  pack(): PackedModel {
    return { data: this.data, statistics: this.statistics };
  }

  private startSequence(): void {
    if (this.vocabulary.tidy() || this.edges.isFull) this.edges.clear();
    this.vocabulary.startSequence();
  }
}
