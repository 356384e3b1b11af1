import type { Example } from "../../corpus/sentence.js";
import { Posterior } from "../../hmm/forward-backward.js";
import { Lattice, OPEN } from "../../hmm/lattice.js";
import { mostProbablePath } from "../../hmm/paths.js";
import { indexOfEach, mergeCounts, Tally } from "../counts/counts.js";
import { gatherStatistics } from "../counts/statistics.js";
import { trainGuesser } from "../guesser/fit.js";
import type { Sequence } from "../model.js";
import { TrainedModel } from "../trained.js";
import type { TrainedData } from "../trained-data.js";
import { describeWith, remembering } from "../weights/describe.js";
import { DEFAULT_SMOOTHING, rangeOf, type Smoothing, SMOOTHING_NAMES } from "../weights/smoothing.js";
import { minimise } from "./minimise.js";

const FOLDS = 10;
/** Folds are added until they hold this many tokens. */
const HELD_OUT_TOKENS = 20_000;
/** With more tags than this a token costs more to decode, so fewer are held out, down to a fifth. */
const MANY_TAGS = 100;
const MIN_TOKENS = 500;
/** Folds are made of runs of text, since a sentence shares more words with its neighbours than with new text. */
const RUNS = 50;
const PIECE_TOKENS = 200;
/** Added to each marginal, so that a tag that was cut costs a finite amount. */
const FLOOR = 0.0001;

interface Fold {
  model: (smoothing: Smoothing) => TrainedModel;
  heldOut: (Sequence & { gold: number[] })[];
}

/** Finds the smoothing under which held-out parts of the examples give their own tags the highest marginals. */
export function tune(
  examples: readonly Example[],
  data: TrainedData,
  onProgress?: (share: number) => void,
): { smoothing: Smoothing; accuracy?: number } {
  const folds = makeFolds(examples, data, (share) => onProgress?.(0.3 + 0.3 * share));
  if (folds.length === 0) return { smoothing: DEFAULT_SMOOTHING };

  // A point holds the logarithm of each number's ratio to its default. Rounding hides bits in which machines may differ.
  const smoothingAt = (point: number[]): Smoothing => {
    const smoothing = { ...DEFAULT_SMOOTHING };
    SMOOTHING_NAMES.forEach((name, axis) => {
      const [least, greatest] = rangeOf(name);
      const value = Number((smoothing[name] * Math.exp(point[axis])).toPrecision(4));
      smoothing[name] = Math.max(least, Math.min(greatest, value));
    });
    return smoothing;
  };
  const losses = (point: number[]): number[] => {
    const result: number[] = [];
    decodeHeldOut(folds, smoothingAt(point), (lattice, { marginals }, gold) => {
      for (let token = 0; token < gold.length; token++) {
        if (gold[token] === OPEN) continue;
        let node = lattice.firstNode[token + 1];
        const end = lattice.firstNode[token + 2];
        while (node < end && lattice.tags[node] !== gold[token]) node++;
        result.push(-Math.log(FLOOR + (node < end ? marginals[node] : 0)));
      }
    });
    return result;
  };
  const smoothing = smoothingAt(
    minimise(SMOOTHING_NAMES.length, losses, (share) => onProgress?.(0.6 + 0.4 * share)),
  );

  let right = 0;
  let total = 0;
  decodeHeldOut(folds, smoothing, (lattice, posterior, gold) => {
    const { nodes } = mostProbablePath(lattice, posterior);
    gold.forEach((tag, token) => {
      if (tag !== OPEN) total++;
      if (tag === lattice.tags[nodes[token + 1]]) right++;
    });
  });
  return { smoothing, accuracy: right / total };
}

function decodeHeldOut(
  folds: Fold[],
  smoothing: Smoothing,
  visit: (lattice: Lattice, posterior: Posterior, gold: number[]) => void,
): void {
  const lattice = new Lattice();
  const posterior = new Posterior();
  for (const fold of folds) {
    const model = fold.model(smoothing);
    for (const sequence of fold.heldOut) {
      model.build(lattice, sequence);
      if (posterior.compute(lattice)) visit(lattice, posterior, sequence.gold);
    }
  }
}

/** Cuts long examples into pieces, so that a corpus without sentence breaks can be divided too. */
export function piecesOf(examples: readonly Example[]): Example[] {
  return examples.flatMap(({ forms, tags }) =>
    Array.from({ length: Math.ceil(forms.length / PIECE_TOKENS) }, (_, piece) => ({
      forms: forms.slice(piece * PIECE_TOKENS, (piece + 1) * PIECE_TOKENS),
      tags: tags.slice(piece * PIECE_TOKENS, (piece + 1) * PIECE_TOKENS),
    })),
  );
}

function makeFolds(
  examples: readonly Example[],
  data: TrainedData,
  onProgress: (share: number) => void,
): Fold[] {
  const tagged = ({ tags }: Example): number => tags.reduce((sum, tag) => sum + Number(tag !== undefined), 0);
  const pieces = piecesOf(examples).filter((piece) => tagged(piece) > 0);
  const tokens = pieces.reduce((sum, piece) => sum + tagged(piece), 0);
  if (tokens < MIN_TOKENS) return [];

  const tagIndex = indexOfEach(data.counts.tags);
  const foldOf = (piece: number): number =>
    Math.floor((piece * Math.min(RUNS, pieces.length)) / pieces.length) % FOLDS;
  const wanted = HELD_OUT_TOKENS * Math.max(0.2, Math.min(1, MANY_TAGS / tagIndex.size));
  const foldCount = Math.min(FOLDS, pieces.length, Math.max(1, Math.round((wanted * FOLDS) / tokens)));
  const stride = Math.max(1, Math.round(tokens / FOLDS / wanted));
  const tally = new Tally();
  const receipts = pieces.map((piece) => tally.add(piece));
  return Array.from({ length: foldCount }, (_, fold) => {
    const members = [...pieces.keys()].filter((piece) => foldOf(piece) === fold);
    for (const piece of members) tally.remove(receipts[piece]);
    const counts = mergeCounts(data.counts.tags, [tally.snapshot()]);
    for (const piece of members) tally.add(pieces[piece]);
    const statistics = gatherStatistics(counts);
    const guesser = trainGuesser(statistics.lexicon);
    const remembered = remembering(describeWith(guesser, statistics));
    onProgress((fold + 1) / foldCount);
    return {
      model: (smoothing) => new TrainedModel({ ...data, counts, guesser, smoothing }, statistics, remembered),
      heldOut: members
        .filter((_, member) => member % stride === 0)
        .map((piece) => pieces[piece])
        .map(({ forms, tags }) => ({
          forms,
          confirmed: forms.map(() => OPEN),
          gold: tags.map((tag) => (tag === undefined ? OPEN : tagIndex.get(tag)!)),
        })),
    };
  });
}
