import { LRUCache } from "lru-cache";
import { forEachSentence } from "../corpus/read.js";
import { marksSpans } from "../corpus/spans.js";
import type { Tagset } from "../corpus/tagset.js";
import type { FileLessons } from "../document/lessons.js";
import type { Counts } from "../model/counts/counts.js";
import { checksumOf, countsWithout, fingerprintOf, taggedSentences } from "../model/counts/lessons.js";
import { adaptData, modelOf } from "../model/make.js";
import type { Model } from "../model/model.js";
import type { TrainedData } from "../model/trained-data.js";
import { isEncoding } from "../platform/encoding.js";
import { mapModels, type ModelChoice, type Models } from "../tagger/models.js";
import { annotatorFaults, annotatorsOf, areApart } from "./annotators.js";
import { Corpora } from "./corpora.js";
import { findTrainFiles, isExport, readOptionsFor } from "./project.js";
import { readBase, type Recipe, renameFaults, tagsetOf } from "./recipe.js";
import { batchesOf, fullNameOf, isRereadable, type Source } from "./source.js";
import { readAllLessons, type Teacher } from "./teachers.js";

/** A file in the editor. It stands in for its copy on disk, and teaches even where `train` does not name it. */
export interface OpenLessons {
  name: string;
  lessons: FileLessons;
  /** An export teaches nothing. */
  teaches: boolean;
}

/** The key of the base model itself. */
export const BASE = "base";

/** Shorter sentences recur by chance, so they count as copies only between files that also share one this long. */
export const COPY_TOKENS = 5;

/** A base model with all that teaches it. It makes each file's models, the same for every front. */
export class Learner {
  /** Where each tagged sentence stands, by its fingerprint. */
  private readonly places = new Map<number, { teacher: Teacher; sentence: number }[]>();
  private readonly annotators = new Map<Teacher, string[]>();
  private readonly lessonsByKey = new Map<string, Counts[]>();
  private readonly models = new LRUCache<string, Model>({ max: 4 });

  private constructor(
    readonly base: Model,
    private readonly recipe: Recipe,
    readonly tagset: Tagset,
    readonly teachers: readonly Teacher[],
    readonly corpora: Corpora,
    /** What is wrong in tagsure.json or in a `train` file, each as `file: cause`. */
    readonly warnings: readonly string[],
  ) {
    for (const teacher of teachers) {
      this.annotators.set(teacher, annotatorsOf(recipe.project, teacher.name));
      for (const sentence of taggedSentences(teacher.lessons)) {
        const fingerprint = teacher.lessons.fingerprints[sentence];
        const place = { teacher, sentence };
        if (!this.places.get(fingerprint)?.push(place)) this.places.set(fingerprint, [place]);
      }
    }
  }

  static async create(
    recipe: Recipe,
    open: readonly OpenLessons[] = [],
    base = readBase(recipe),
  ): Promise<Learner> {
    const { project, scheme } = recipe;
    const tagset = tagsetOf(base, recipe);
    const learns = recipe.learns && base.data !== undefined;
    const { paths, unmatched } = await findTrainFiles(recipe.learns ? project : undefined);
    const train = new Set(paths.filter((path) => !isExport(project, path)));
    const closed = [...train].filter((path) => !open.some(({ name }) => name === path));
    const readings = await readAllLessons(
      closed.map((path) => ({ path, options: readOptionsFor(project, path) })),
      tagset,
    );
    const files = [
      ...open.flatMap(({ name, lessons, teaches }) =>
        teaches ? [{ name, lessons, isTrain: train.has(name) }] : [],
      ),
      ...closed.map((name, index) => ({ name, lessons: readings[index].lessons, isTrain: true })),
    ];
    // In one order, whichever are open.
    const trainFiles = files.filter(({ isTrain }) => isTrain).sort((a, b) => (a.name < b.name ? -1 : 1));
    const corpora = new Corpora(
      project,
      trainFiles.map(({ name, lessons }) => ({ name, usage: lessons.usage })),
    );
    const teachers = files.filter(({ lessons }) => learns && lessons.rows.length > 0);
    const inProject = [
      ...renameFaults(base, recipe),
      ...annotatorFaults(project, [...open.map(({ name }) => name), ...closed]),
      ...unmatched.map(
        (pattern) =>
          `train: ${JSON.stringify(pattern)} matches no file${project?.bounds ? " inside the workspace, which is not trusted" : ""}`,
      ),
      ...Object.values(project?.files ?? {}).flatMap(({ encoding }) =>
        encoding && !isEncoding(encoding) ? [`unknown encoding ${JSON.stringify(encoding)}`] : [],
      ),
      ...(project?.scheme && scheme !== "none" && !marksSpans(tagset.tags)
        ? ["scheme: the model's tags mark no spans"]
        : []),
    ];
    const warnings = [
      ...inProject.map((cause) => `${project?.path}: ${cause}`),
      ...readings.flatMap(({ warning }) => warning ?? []),
    ];
    return new Learner(base, recipe, tagset, teachers, corpora, warnings);
  }

  /** Whether some file teaches a sentence with these forms. */
  hasLearnt(forms: readonly string[]): boolean {
    return this.places.has(fingerprintOf(forms));
  }

  /** Those that are no other annotator's. */
  teachersOf(name: string): Teacher[] {
    const own = annotatorsOf(this.recipe.project, name);
    return this.teachers.filter((teacher) => !areApart(own, this.annotators.get(teacher)!));
  }

  /** The models of a file that is not open. Finding its copies takes a reading of it, which a pipe does not allow. */
  async modelsFor(source: Source): Promise<Models> {
    const name = fullNameOf(source);
    const hasOthers = this.teachersOf(name).some((teacher) => teacher.name !== name);
    const shared = new Set<number>();
    for await (const { text, format } of hasOthers && isRereadable(source)
      ? batchesOf(source, this.tagset)
      : []) {
      forEachSentence(
        text,
        format,
        this.tagset,
        (tokens) => {
          const fingerprint = fingerprintOf(tokens.map(({ form }) => form));
          if (this.places.has(fingerprint)) shared.add(fingerprint);
        },
        () => {},
      );
    }
    return mapModels(this.keysFor(name, shared), (key) => this.model(key));
  }

  /** The models of a file with these sentences, as keys. Models that have learnt the same have one key. */
  keysFor(name: string, fingerprints: Iterable<number>): Models<string> {
    const copies = new Map<Teacher, number[]>();
    for (const fingerprint of new Set(fingerprints)) {
      for (const { teacher, sentence } of this.places.get(fingerprint) ?? []) {
        if (teacher.name !== name && !copies.get(teacher)?.push(sentence)) copies.set(teacher, [sentence]);
      }
    }
    for (const [teacher, sentences] of copies) {
      if (sentences.every((sentence) => teacher.lessons.lengths[sentence] < COPY_TOKENS))
        copies.delete(teacher);
    }
    const choiceAmong = (teachers: readonly Teacher[]): ModelChoice<string> => {
      const copied = teachers.flatMap(
        (teacher) => copies.get(teacher)?.map((sentence) => teacher.lessons.fingerprints[sentence]) ?? [],
      );
      const withoutCopies = (): Counts[] =>
        teachers.map((teacher) => countsWithout(teacher.lessons, copies.get(teacher) ?? []));
      return {
        model: this.keyOf(teachers.map(({ lessons }) => lessons.counts)),
        isLesson: teachers.some((teacher) => teacher.name === name),
        copies:
          copied.length > 0
            ? { fingerprints: new Set(copied), model: this.keyOf(withoutCopies()) }
            : undefined,
      };
    };
    const teachers = this.teachersOf(name);
    return {
      base: BASE,
      suggesting: choiceAmong(teachers),
      auditing: choiceAmong(teachers.filter(({ isTrain }) => isTrain)),
    };
  }

  model(key: string): Model {
    if (key === BASE) return this.base;
    const model = this.models.get(key) ?? modelOf({ data: this.dataOf(key) });
    this.models.set(key, model);
    return model;
  }

  dataOf(key: string): TrainedData {
    const { project, scheme } = this.recipe;
    return adaptData(this.base.data!, project?.tags ?? [], this.lessonsByKey.get(key)!, scheme);
  }

  private keyOf(lessons: Counts[]): string {
    const checksum = checksumOf(lessons);
    if (checksum === 0 && !changesBase(this.base, this.recipe)) return BASE;
    this.lessonsByKey.set(String(checksum), lessons);
    return String(checksum);
  }
}

/** Whether the project makes another model of its base even without a lesson. */
export function changesBase(base: Model, recipe: Recipe): boolean {
  const { data, tags } = base;
  return (
    data !== undefined &&
    (tagsetOf(base, recipe).tags.length > tags.length ||
      (!data.layered && (recipe.scheme ?? data.scheme) !== data.scheme))
  );
}
