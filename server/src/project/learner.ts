import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import { forEachSentence } from "../corpus/read.js";
import { marksSpans } from "../corpus/spans.js";
import type { Tagset } from "../corpus/tagset.js";
import type { FileLessons } from "../document/lessons.js";
import type { Counts } from "../model/counts/counts.js";
import { checksumOf, fingerprintOf } from "../model/counts/lessons.js";
import { type Guidance, guided } from "../model/lists/guided.js";
import { adaptData, modelOf } from "../model/make.js";
import type { Model } from "../model/model.js";
import { learnsFromText } from "../model/train/adapt.js";
import type { TrainedData } from "../model/trained-data.js";
import { isEncoding } from "../platform/encoding.js";
import { costFaults } from "../tagger/costs.js";
import { type ModelChoice, type Models } from "../tagger/models.js";
import { annotatorFaults, annotatorsOf, areApart } from "./annotators.js";
import { Copies, COPY_GROUPS } from "./copies.js";
import { Corpora } from "./corpora.js";
import { readLists } from "./lexicon.js";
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

/** A base model with all that teaches it. It makes each file's models, the same for every front. */
export class Learner {
  readonly teachers: readonly Teacher[];
  readonly corpora: Corpora;
  /** By annotator, the teachers that are no other's. */
  private readonly views = new Map<string, Copies>();
  private readonly annotators = new Map<Teacher, string[]>();
  private readonly lessonsByKey = new Map<string, { lessons: Counts[]; text: Counts[] }>();
  private readonly models = new LRUCache<string, Model>({ max: COPY_GROUPS + 3 });

  private constructor(
    readonly base: Model,
    private readonly recipe: Recipe,
    readonly tagset: Tagset,
    /** The open files and the `train` files, by name. */
    private readonly files: readonly Teacher[],
    /** What is wrong in tagsure.json, a list or a `train` file, each as `file: cause`. */
    readonly warnings: readonly string[],
    readonly guidance: Guidance,
  ) {
    const { project, learns } = recipe;
    for (const file of files) this.annotators.set(file, annotatorsOf(project, file.name));
    this.teachers = files.filter(({ lessons }) => learns && base.data && lessons.rows.length > 0);
    const train = files.flatMap(({ name, lessons, isTrain }) =>
      isTrain ? [{ name, usage: lessons.usage }] : [],
    );
    this.corpora = new Corpora(project, train);
  }

  static async create(
    recipe: Recipe,
    open: readonly OpenLessons[] = [],
    base = readBase(recipe),
  ): Promise<Learner> {
    const { project, scheme } = recipe;
    const tagset = tagsetOf(base, recipe);

    const { paths, unmatched } = await findTrainFiles(recipe.learns ? project : undefined);
    const train = new Set(paths.filter((path) => !isExport(project, path)));
    const closed = [...train].filter((path) => !open.some(({ name }) => name === path));
    const sources = closed.map((path) => ({ path, options: readOptionsFor(project, path) }));
    const readings = await readAllLessons(sources, tagset, learnsFromText(base));
    const files = [
      ...open.flatMap(({ name, lessons, teaches }) =>
        teaches ? [{ name, lessons, isTrain: train.has(name) }] : [],
      ),
      ...sources.map(({ path, options }, index) => ({
        name: path,
        options,
        lessons: readings[index].lessons,
        isTrain: true,
      })),
    ];
    // In one order, whichever are open.
    files.sort((a, b) => (a.name < b.name ? -1 : 1));
    const { lists, warnings: inLists } = readLists(project, tagset.tags);
    const inProject = [
      ...(lists.length > 0 && base.isLiteral
        ? ["lexicon: a table model is used as given, so it takes no lists"]
        : []),
      ...renameFaults(base, recipe),
      ...costFaults(project?.costs ?? {}, tagset).map((fault) => `costs: ${fault}`),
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
      ...inLists,
      ...readings.flatMap(({ warning }) => warning ?? []),
    ];
    return new Learner(base, recipe, tagset, files, warnings, { lists, isNew: recipe.path === undefined });
  }

  /** Whether some file teaches a sentence with these forms. */
  hasLearnt(forms: readonly string[]): boolean {
    return this.viewOf("").has(fingerprintOf(forms));
  }

  /** Those that are no other annotator's. */
  teachersOf(name: string): readonly Teacher[] {
    return this.viewOf(name).teachers;
  }

  /** What is known of a `train` file that has been read in just this way. */
  lessonsOf(source: Source): FileLessons | undefined {
    const file =
      source.text === undefined ? this.files.find(({ name }) => name === fullNameOf(source)) : undefined;
    return isDeepStrictEqual(file?.options, source.options) ? file!.lessons : undefined;
  }

  /** The models of a file that is not open. Finding its copies takes a reading of it, which a pipe does not allow. */
  async modelsFor(source: Source): Promise<Models> {
    const name = fullNameOf(source);
    const view = this.viewOf(name);
    const hasOthers = view.teachers.some((teacher) => teacher.name !== name);
    const known = this.lessonsOf(source);
    const shared = new Set(known?.fingerprints);
    for await (const { text, format } of hasOthers && !known && isRereadable(source)
      ? batchesOf(source, this.tagset)
      : []) {
      forEachSentence(
        text,
        format,
        this.tagset,
        (tokens) => {
          const fingerprint = fingerprintOf(tokens.map(({ form }) => form));
          if (view.has(fingerprint)) shared.add(fingerprint);
        },
        () => {},
      );
    }
    return this.modelsAt(this.keysFor(name, shared));
  }

  /** Each is made when it first decodes, since a search needs no audit and meets few copies. */
  modelsAt({ suggesting, auditing }: Models<string>): Models {
    const choiceAt = (choice: ModelChoice<string>): ModelChoice =>
      this.whenNeeded({ ...choice, copies: choice.copies && this.whenNeeded(choice.copies) });
    return { base: this.base, suggesting: choiceAt(suggesting), auditing: choiceAt(auditing) };
  }

  /** The models of a file with these sentences, as keys. Models that have learnt the same have one key. */
  keysFor(name: string, fingerprints: Iterable<number>): Models<string> {
    const view = this.viewOf(name);
    const own = [...fingerprints];
    const choiceAmong = (teachers: readonly Teacher[]): ModelChoice<string> => {
      const without = view.without(name, own, teachers);
      const text = this.textFor(name, teachers);
      return {
        model: this.keyOf(
          teachers.map(({ lessons }) => lessons.counts),
          text,
        ),
        isLesson: teachers.some((teacher) => teacher.name === name),
        copies: without && {
          fingerprints: without.fingerprints,
          unlearnt: without.unlearnt,
          model: this.keyOf(without.lessons, text),
        },
      };
    };
    const { teachers } = view;
    return {
      base: BASE,
      suggesting: choiceAmong(teachers),
      auditing: choiceAmong(teachers.filter(({ isTrain }) => isTrain)),
    };
  }

  private model(key: string): Model {
    if (key === BASE) return this.base;
    const model = this.models.get(key) ?? modelOf({ data: this.dataOf(key) });
    this.models.set(key, model);
    return model;
  }

  dataOf(key: string): TrainedData {
    const { project, scheme } = this.recipe;
    const { lessons, text } = this.lessonsByKey.get(key)!;
    return adaptData(this.base.data!, project?.tags ?? [], lessons, scheme, text);
  }

  /** That of the teachers and the `train` files. Another open file adds none, so opening it changes no model. */
  private textFor(name: string, teachers: readonly Teacher[]): Counts[] {
    if (!learnsFromText(this.base)) return [];
    const own = annotatorsOf(this.recipe.project, name);
    const train = this.files.filter((file) => file.isTrain && !areApart(own, this.annotators.get(file)!));
    return [...new Set([...teachers, ...train])].flatMap(({ lessons }) => lessons.text ?? []);
  }

  private viewOf(name: string): Copies {
    const own = annotatorsOf(this.recipe.project, name);
    if (!this.views.has(String(own))) {
      const teachers = this.teachers.filter((teacher) => !areApart(own, this.annotators.get(teacher)!));
      const members = this.files.filter(
        (file) => file.isTrain && String(this.annotators.get(file)) === String(own),
      );
      this.views.set(String(own), new Copies(teachers, members));
    }
    return this.views.get(String(own))!;
  }

  private whenNeeded<T extends { model: string }>(choice: T): Omit<T, "model"> & { model: Model } {
    let made: Model | undefined;
    const make = (): Model => (made ??= guided(this.model(choice.model), this.guidance));
    return {
      ...choice,
      get model() {
        return make();
      },
    };
  }

  private keyOf(lessons: Counts[], text: Counts[]): string {
    const checksum = checksumOf(lessons);
    if (checksum === 0 && !changesBase(this.base, this.recipe)) return BASE;
    const key = `${checksum} ${checksumOf(text)}`;
    this.lessonsByKey.set(key, { lessons, text });
    return key;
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
