import { placeOf } from "../corpus/batch.js";
import { read } from "../corpus/read.js";
import { cellOf, exampleOf } from "../corpus/sentence.js";
import { Tagset, unknownTagMessage } from "../corpus/tagset.js";
import { InputError } from "../errors.js";
import { checkTagCount } from "../limits.js";
import { type Counts, Tally } from "../model/counts/counts.js";
import type { Model } from "../model/model.js";
import { adapt, emptyModel } from "../model/train/train.js";
import { TrainedModel } from "../model/trained.js";
import type { TrainedData } from "../model/trained-data.js";
import { stampOf } from "../platform/files.js";
import { readModel } from "./models.js";
import { baseModelPath, type Project, readOptionsFor, trainFiles } from "./project.js";
import { batchesOf, type Source } from "./source.js";

export interface Adaptation {
  base: TrainedData;
  /** The project's own tags. */
  tags: readonly string[];
  files: readonly Source[];
  /** What is counted already: the editor's open files. */
  counted: readonly Counts[];
}

interface Lesson {
  counts: Counts;
  /** The first thing in the file that could not be learnt from. */
  warning?: string;
}

let remembered = new Map<string, Lesson>();

/** The model of a file, or without one the model that knows only the project's tags. */
export function baseModel(path: string | undefined, project: Project | undefined): Model {
  return path === undefined ? new TrainedModel(emptyModel([...new Set(project?.tags)])) : readModel(path);
}

/** The model that the command line uses in a project: `chosen` or the project's, adapted to its `train` files. */
export async function projectModel(
  project: Project | undefined,
  chosen: string | undefined,
  fallback: string,
): Promise<{ model: Model; learntFrom: string[]; warnings: string[] }> {
  const model = baseModel(chosen ?? baseModelPath(project, fallback), project);
  const learntFrom = await trainFiles(project);
  const tags = project?.tags ?? [];
  if (!model.data || learntFrom.length + tags.length === 0) return { model, learntFrom: [], warnings: [] };
  const files = learntFrom.map((path) => ({ path, options: readOptionsFor(project, path) }));
  const { data, warnings } = await learn({ base: model.data, tags, files, counted: [] });
  return { model: new TrainedModel(data), learntFrom, warnings };
}

/** Adapts a model. A fault in a file costs only the tokens that it touches, as it does when the file is open. */
export async function learn(adaptation: Adaptation): Promise<{ data: TrainedData; warnings: string[] }> {
  const { base, tags, files, counted } = adaptation;
  const tagset = new Tagset([...new Set([...base.counts.tags, ...tags])]);
  checkTagCount(tagset.tags.length);
  const lessons = new Map<string, Lesson>();
  for (const source of files) {
    const key = JSON.stringify([source, stampOf(source.path), tagset.tags]);
    lessons.set(key, remembered.get(key) ?? (await readLesson(source, tagset)));
  }
  remembered = lessons;
  return {
    data: adapt(base, tags, [...counted, ...[...lessons.values()].map(({ counts }) => counts)]),
    warnings: [...lessons.values()].flatMap(({ warning }) =>
      warning ? [`${warning} (not learnt from)`] : [],
    ),
  };
}

async function readLesson(source: Source, tagset: Tagset): Promise<Lesson> {
  const tally = new Tally();
  let warning: string | undefined;
  try {
    for await (const batch of batchesOf(source, tagset)) {
      const { sentences, faults } = read(batch.text, batch.format, tagset);
      if (faults.length > 0) warning ??= `${placeOf(batch, faults[0])}: ${faults[0].message}`;
      for (const tokens of sentences) {
        const foreign = tokens.find((token) => cellOf(token).foreignTag !== undefined);
        if (foreign)
          warning ??= `${placeOf(batch, foreign)}: ${unknownTagMessage(cellOf(foreign).foreignTag!, tagset)}`;
        tally.add(exampleOf(tokens));
      }
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { counts: new Tally().snapshot(), warning: error.message };
  }
  return { counts: tally.snapshot(), warning };
}
