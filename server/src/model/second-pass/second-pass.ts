import type { Lattice } from "../../hmm/lattice.js";
import { Marginals } from "../../hmm/marginals.js";
import { NO_VECTOR, unpackVector, type Vectors } from "../vectors/vectors.js";
import type { Arena } from "../weights/arena.js";
import { Entry, Node, type Words } from "../weights/entry.js";
import type { SecondPassData } from "./data.js";
import { addWordFeatures, FeatureList, Survey } from "./features.js";
import {
  addFeatureScores,
  addVectorScores,
  type Candidates,
  emissionScale,
  factorOf,
  logMarginal,
  marginalScale,
} from "./scores.js";
import { traitsIn } from "./traits.js";

const firstPass = new Marginals();
const list = new FeatureList();

/**
 * Lets the whole sentence speak on the tokens that the HMM alone leaves in doubt. It scales the weights of nodes and
 * nothing else, so the chain stays a bigram. It never sees a confirmed tag, so confirming one only clamps the chain.
 */
export class SecondPass {
  private readonly survey: Survey;
  private readonly candidates: Candidates;
  private readonly vector: Float64Array;
  private readonly traitsAt: ReturnType<typeof traitsIn>;

  constructor(
    private readonly data: SecondPassData,
    tags: readonly string[],
    private readonly vectors: Vectors | undefined,
  ) {
    this.traitsAt = traitsIn(vectors);
    this.survey = new Survey(tags);
    this.candidates = { tags: new Int32Array(), first: 0, size: 0, scores: new Float64Array(tags.length) };
    this.vector = new Float64Array(vectors?.spreads.length ?? 0);
  }

  /** Takes a lattice whose `weights` are as if nothing were confirmed, and scales them and its `openWeights`. */
  adjust(lattice: Lattice, words: Words): void {
    if (!firstPass.compute(lattice)) return;
    const { survey } = this;
    survey.read(lattice, firstPass.values, words);
    for (let doubt = 0; doubt < survey.doubtCount; doubt++)
      this.adjustToken(lattice, survey.doubts[doubt], words);
  }

  /**
   * Adjusts the lattice, and gives for each confirmed token the factor on its tag's weight that takes back any lead
   * which this gave the tag. On a sentence that the second pass was fitted to, such a lead may be the tag's own doing.
   */
  leadsIn(lattice: Lattice, words: Words, confirmed: readonly number[]): number[] {
    const before = lattice.openWeights.slice(0, lattice.nodes);
    this.adjust(lattice, words);
    const { firstNode, tags, openWeights } = lattice;
    return confirmed.map((tag, token) => {
      let [own, rivals, scaledRivals] = [0, 0, 0];
      for (let node = firstNode[token + 1]; node < firstNode[token + 2]; node++) {
        const factor = openWeights[node] / before[node];
        if (tags[node] === tag) own = factor;
        else {
          rivals += firstPass.values[node];
          scaledRivals += firstPass.values[node] * factor;
        }
      }
      return own > 0 && rivals > 0 ? Math.min(1, scaledRivals / rivals / own) : 1;
    });
  }

  private adjustToken(
    { firstNode, tags, weights, openWeights }: Lattice,
    column: number,
    words: Words,
  ): void {
    const { ints, doubles } = words.arena;
    const word = words.entries[column];
    const trust = doubles[(word + Entry.Trust) >> 1];
    if (trust === 0) return;
    const { data, candidates } = this;
    const { scores } = candidates;
    const marginals = firstPass.values;
    const first = firstNode[column];
    let end = firstNode[column + 1];
    while (end > first && tags[end - 1] >= data.tagCount) end--;
    candidates.tags = tags;
    candidates.first = first;
    const size = (candidates.size = end - first);

    if (ints[word + Entry.IsScored] === 0) this.scoreWord(words.arena, word, openWeights);
    const scale = data.scales[marginalScale(ints[word + Entry.Band])];
    for (let node = 0; node < size; node++)
      scores[node] = doubles[scoreAt(word, node)] + scale * logMarginal(marginals[first + node]);
    list.length = 0;
    this.survey.addFeatures(column, list);
    addFeatureScores(data, list, 0, list.length, candidates);

    // The factors average 1, so that a tag which a project has added neither gains nor loses.
    let before = 0;
    let after = 0;
    for (let node = 0; node < size; node++) {
      before += marginals[first + node];
      after += marginals[first + node] * (scores[node] = factorOf(trust * scores[node]));
    }
    if (!(after > 0)) return;
    const scaling = before / after;
    for (let node = 0; node < size; node++) {
      weights[first + node] *= scores[node] * scaling;
      openWeights[first + node] *= scores[node] * scaling;
    }
  }

  private scoreWord({ ints, doubles }: Arena, word: number, emissions: Float64Array): void {
    const { data, candidates } = this;
    const { scores, first, size } = candidates;
    const traits = this.traitsAt(ints, word);
    const scale = data.scales[emissionScale(traits.band)];
    for (let node = 0; node < size; node++) scores[node] = scale * Math.log(emissions[first + node]);
    list.length = 0;
    addWordFeatures(ints, word, traits, list);
    addFeatureScores(data, list, 0, list.length, candidates);
    if (traits.vector !== NO_VECTOR) {
      unpackVector(this.vectors!, traits.vector, this.vector);
      addVectorScores(data, traits, this.vector, candidates);
    }
    for (let node = 0; node < size; node++) doubles[scoreAt(word, node)] = scores[node];
    ints[word + Entry.IsScored] = 1;
  }
}

function scoreAt(word: number, node: number): number {
  return (word + Entry.Nodes + Node.Length * node + Node.Score) >> 1;
}
