import type { Example } from "../server/src/corpus/sentence.js";
import type { Model } from "../server/src/model/model.js";
import { doubt } from "../server/src/tagger/audit.js";
import { decode } from "../server/src/tagger/decode.js";
import { seeded } from "./measure.js";

const DAMAGE = 0.03;

/** Swaps 3% of the tags of the words that are ambiguous in `training` for another tag that the word has there. */
export function plantErrors(
  clean: readonly Example[],
  training: readonly Example[],
  seed: number,
): Example[] {
  const tagsOf = new Map<string, Set<string | undefined>>();
  for (const { forms, tags } of training) {
    forms.forEach((form, token) => tagsOf.set(form, (tagsOf.get(form) ?? new Set()).add(tags[token])));
  }
  const random = seeded(seed);
  return clean.map(({ forms, tags }) => ({
    forms,
    tags: tags.map((tag, token) => {
      const known = [...(tagsOf.get(forms[token]) ?? [])];
      if (known.length < 2 || random() >= DAMAGE) return tag;
      const others = known.filter((other) => other !== tag);
      return others[Math.floor(random() * others.length)];
    }),
  }));
}

/** For each warning, most suspect first, whether the written tag differs from the clean one. */
export function findings(
  model: Model,
  isLesson: boolean,
  written: readonly Example[],
  clean: readonly Example[],
  threshold: number,
): boolean[] {
  const found = written.flatMap(({ forms, tags }, sentence) => {
    const marginalsOf = decode(model, { forms, tags }).openMarginals(isLesson);
    return tags.flatMap((tag, token) => {
      const doubted = doubt(tag!, marginalsOf(token), threshold);
      return doubted
        ? [{ posterior: doubted.posterior, isPlanted: tag !== clean[sentence].tags[token] }]
        : [];
    });
  });
  return found.sort((a, b) => a.posterior - b.posterior).map(({ isPlanted }) => isPlanted);
}

export function countPlanted(damaged: readonly Example[], clean: readonly Example[]): number {
  return damaged.flatMap(({ tags }, sentence) =>
    tags.filter((tag, token) => tag !== clean[sentence].tags[token]),
  ).length;
}
