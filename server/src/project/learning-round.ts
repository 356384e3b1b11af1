import type { Guidance } from "../model/lists/guided.js";
import { finished } from "../model/make.js";
import type { Model, PackedData, PackedModel } from "../model/model.js";
import type { Evidence } from "../tagger/evidence/corpus.js";
import { mapModels, type Models } from "../tagger/models.js";
import { BASE, Learner, type OpenLessons } from "./learner.js";
import { unpackModel } from "./models.js";
import type { Recipe } from "./recipe.js";

interface Round {
  /** The models of each open file, by key. */
  files: Models<string>[];
  /** What the corpus says of each. */
  evidence: (Evidence | undefined)[];
  /** Those that the caller did not have, finished, so that taking one into use is a swap. */
  made: Map<string, PackedData>;
  /** By the name of each open file. */
  teachers: Map<string, string[]>;
  warnings: readonly string[];
  /** Only if it was asked for. */
  guidance?: Guidance;
  transfer: ArrayBuffer[];
}

let base: Model;

/** The editor's learning, as a worker does it. */
export const learningApi = {
  useBase(packed: PackedModel): void {
    base = unpackModel(packed);
  },

  async learn(recipe: Recipe, open: OpenLessons[], known: string[], needsGuidance: boolean): Promise<Round> {
    const learner = await Learner.create(recipe, open, base);
    const made = new Map<string, PackedData>();
    const make = (key: string): string => {
      if (key === BASE || known.includes(key) || made.has(key)) return key;
      made.set(key, finished(learner.dataOf(key)));
      return key;
    };
    const files = open.map(({ name, lessons }) =>
      mapModels(learner.keysFor(name, lessons.fingerprints), make),
    );
    const teachers = new Map(
      open.map(({ name }) => [name, learner.teachersOf(name).map((each) => each.name)]),
    );
    const evidence = open.map(({ name, lessons }) => learner.corpora.evidenceFor(name, lessons.usage));
    const kept = buffersIn(base.data);
    const transfer = [...new Set(buffersIn([...made.values()]))].filter((buffer) => !kept.includes(buffer));
    return {
      files,
      evidence,
      made,
      teachers,
      warnings: learner.warnings,
      guidance: needsGuidance ? learner.guidance : undefined,
      transfer,
    };
  },
};

function buffersIn(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  if (Array.isArray(value) && typeof value[0] === "string") return [];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(buffersIn) : [];
}
