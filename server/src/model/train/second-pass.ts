import { gatherLexicon } from "../counts/lexicon.js";
import type { SecondPassData } from "../second-pass/data.js";
import { fitted, trySecondPass } from "../second-pass/fit.js";
import { gatherHabits } from "../second-pass/habits.js";
import { type Sample, Sampler } from "../second-pass/samples.js";
import type { TrainedModel } from "../trained.js";
import type { TrainedData } from "../trained-data.js";
import type { Smoothing } from "../weights/smoothing.js";
import type { Folds, HeldOut } from "./folds.js";

/** A large corpus or tagset is sampled, up to this many edges, where a token counts as `TOKEN_WORK` more. */
const MAX_WORK = 60_000_000;
const TOKEN_WORK = 100;

/** Learns from what each fold's model makes of the text that it has not seen. */
export function trainSecondPass(
  folds: Folds,
  smoothing: Smoothing,
  onProgress: (share: number) => void,
): { secondPass?: SecondPassData; accuracy?: number } {
  const samples = Array.from({ length: folds.count }, (_, index) => {
    const { model, heldOut } = folds.at(index);
    onProgress((0.5 * index) / folds.count);
    return samplesOf(model(smoothing), heldOut, folds.count);
  });
  const { counts, vectors } = folds.data;
  const trial = trySecondPass(samples, counts.tags.length, vectors, (share) => onProgress(0.5 + 0.35 * share));
  if (!trial) return {};
  return { secondPass: secondPassFor(folds.data, samples.flat(), trial.strength), accuracy: trial.accuracy };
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

export function secondPassFor({ counts, vectors }: TrainedData, samples: readonly Sample[], strength: number): SecondPassData {
  return {
    ...fitted(samples, counts.tags.length, vectors).pack(strength),
    habits: gatherHabits(gatherLexicon(counts)),
  };
}
