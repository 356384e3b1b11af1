import type { Lattice } from "../../hmm/lattice.js";
import { Marginals } from "../../hmm/marginals.js";
import { NO_VECTOR, unpackVector, type Vectors } from "../vectors/vectors.js";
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
import type { Traits } from "./traits.js";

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

  constructor(
    private readonly data: SecondPassData,
    tags: readonly string[],
    private readonly vectors: Vectors | undefined,
  ) {
    this.survey = new Survey(tags);
    this.candidates = { tags: new Int32Array(), first: 0, size: 0, scores: new Float64Array(tags.length) };
    this.vector = new Float64Array(vectors?.spreads.length ?? 0);
  }

  /** Takes a lattice whose `weights` are as if nothing were confirmed, and scales them and its `openWeights`. */
  adjust(lattice: Lattice, words: readonly Traits[]): void {
    if (!firstPass.compute(lattice)) return;
    const { survey } = this;
    survey.read(lattice, firstPass.values, words);
    for (let doubt = 0; doubt < survey.doubtCount; doubt++) {
      const token = survey.doubts[doubt];
      if (words[token].trust > 0) this.adjustToken(lattice, token, words[token]);
    }
  }

  /**
   * Adjusts the lattice, and gives for each confirmed token the factor on its tag's weight that takes back any lead
   * which this gave the tag. On a sentence that the second pass was fitted to, such a lead may be the tag's own doing.
   */
  leadsIn(lattice: Lattice, words: readonly Traits[], confirmed: readonly number[]): number[] {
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

  private adjustToken({ firstNode, tags, weights, openWeights }: Lattice, token: number, word: Traits): void {
    const { data, candidates } = this;
    const { scores } = candidates;
    const marginals = firstPass.values;
    const first = firstNode[token + 1];
    let end = firstNode[token + 2];
    while (end > first && tags[end - 1] >= data.tagCount) end--;
    candidates.tags = tags;
    candidates.first = first;
    const size = (candidates.size = end - first);

    const own = (word.scores ??= this.scoreWord(word, openWeights));
    const scale = data.scales[marginalScale(word)];
    for (let node = 0; node < size; node++)
      scores[node] = own[node] + scale * logMarginal(marginals[first + node]);
    list.length = 0;
    this.survey.addFeatures(token, list);
    addFeatureScores(data, list, 0, list.length, candidates);

    // The factors average 1, so that a tag which a project has added neither gains nor loses.
    let before = 0;
    let after = 0;
    for (let node = 0; node < size; node++) {
      before += marginals[first + node];
      after += marginals[first + node] * (scores[node] = factorOf(word.trust * scores[node]));
    }
    if (!(after > 0)) return;
    const scaling = before / after;
    for (let node = 0; node < size; node++) {
      weights[first + node] *= scores[node] * scaling;
      openWeights[first + node] *= scores[node] * scaling;
    }
  }

  private scoreWord(word: Traits, emissions: Float64Array): number[] {
    const { data, candidates } = this;
    const { scores, first, size } = candidates;
    const scale = data.scales[emissionScale(word)];
    for (let node = 0; node < size; node++) scores[node] = scale * Math.log(emissions[first + node]);
    list.length = 0;
    addWordFeatures(word, list);
    addFeatureScores(data, list, 0, list.length, candidates);
    if (word.vector !== NO_VECTOR) {
      unpackVector(this.vectors!, word.vector, this.vector);
      addVectorScores(data, word, this.vector, candidates);
    }
    const own: number[] = [];
    for (let node = 0; node < size; node++) own.push(scores[node]);
    return own;
  }
}
