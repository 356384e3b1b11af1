import type { Smoothing } from "../../engine/tables.js";
import { gatherLexicon } from "../counts/lexicon.js";
import { withKnown } from "../guesser/known.js";
import { fitted, trySecondPass } from "../second-pass/fit.js";
import { gatherHabits } from "../second-pass/habits.js";
import { narrowed } from "../second-pass/narrow.js";
import { type Sample, Sampler } from "../second-pass/samples.js";
import type { TrainedModel } from "../trained.js";
import type { TrainedData } from "../trained-data.js";
import type { Folds, HeldOut } from "./folds.js";

/** A large corpus or tagset is sampled, up to this many edges, where a token counts as `TOKEN_WORK` more. */
const MAX_WORK = 60_000_000;
const TOKEN_WORK = 100;

/** Learns from what each fold's model makes of the text that it has not seen. Gives nothing if that does not help. */
export function trainSecondPass(
  folds: Folds,
  smoothing: Smoothing,
  onProgress: (share: number) => void,
): { data: TrainedData; accuracy: number } | undefined {
  const samples = Array.from({ length: folds.count }, (_, index) => {
    const { model, heldOut } = folds.at(index);
    onProgress((0.5 * index) / folds.count);
    return samplesOf(model(smoothing), heldOut, folds.count);
  });
  const { counts, vectors } = folds.data;
  const trial = trySecondPass(samples, counts.tags.length, vectors, (share) =>
    onProgress(0.5 + 0.35 * share),
  );
  return (
    trial && {
      data: withSecondPass({ ...folds.data, smoothing }, samples.flat(), trial.strength),
      accuracy: trial.accuracy,
    }
  );
}

/** The samples of one of `folds` folds. */
export function samplesOf(model: TrainedModel, heldOut: readonly HeldOut[], folds: number): Sample[] {
  const sampler = new Sampler(model);
  const samples: Sample[] = [];
  for (let next = 0, work = 0; next < heldOut.length && work < MAX_WORK / folds; next++) {
    const sample = sampler.sample(heldOut[next], heldOut[next].gold);
    if (!sample) continue;
    samples.push(sample);
    work += TOKEN_WORK * sample.lattice.tokens + sample.lattice.edgeCount;
  }
  return samples;
}

/** The model with a second pass that is fitted to the samples, and with what that needs of the model's vectors. */
export function withSecondPass(data: TrainedData, samples: readonly Sample[], strength: number): TrainedData {
  const { counts, guesser, vectors } = data;
  const lexicon = gatherLexicon(counts);
  const secondPass = {
    ...fitted(samples, counts.tags.length, vectors).pack(strength),
    habits: gatherHabits(lexicon),
  };
  // Known guesses need a newer format of file, as a second pass does anyway.
  return {
    ...data,
    guesser: withKnown(guesser, lexicon),
    ...(vectors ? narrowed(secondPass, vectors) : { secondPass }),
  };
}
