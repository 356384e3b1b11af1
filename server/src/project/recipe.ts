import { dirname } from "node:path";
import { type Scheme, SCHEME_NAMES } from "../corpus/spans.js";
import type { Tagset } from "../corpus/tagset.js";
import { checkTagCount } from "../limits.js";
import type { Model } from "../model/model.js";
import { RenamedModel } from "../model/rename/renamed.js";
import { resolveRenaming } from "../model/rename/renaming.js";
import { tagsetOfModel } from "../model/tagset.js";
import { emptyModel } from "../model/train/adapt.js";
import { TrainedModel } from "../model/trained.js";
import { withFile } from "../platform/files.js";
import { tagsFromLists } from "./lexicon.js";
import { isBundled, modelPath, readModel } from "./models.js";
import { checkInside, type Project } from "./project.js";

/** What a file's model is made from, before any lesson. It is plain data. */
export interface Recipe {
  /** The model's file. A project that starts from its tags alone has none. */
  path?: string;
  /** In place of that: the project's own, or those of its word lists. */
  tags?: readonly string[];
  project?: Project;
  scheme?: Scheme;
  /** Whether the model learns from the project's `train` files. */
  learns: boolean;
}

/** A `chosen` model beats the project's, and that beats the `fallback`. Both are paths. */
export function recipeFor(
  project: Project | undefined,
  fallback: string,
  chosen?: string,
  schemeName = project?.scheme,
): Recipe {
  const own = project?.model === undefined ? undefined : modelPath(project.model, dirname(project.path));
  const scheme = schemeName && SCHEME_NAMES[schemeName];
  const path = chosen ?? own;
  if (path !== undefined || !project) return { path: path ?? fallback, project, scheme, learns: true };
  const listed = isBundled(fallback) || project.tags?.length ? tagsFromLists(project, scheme) : undefined;
  const tags = listed ?? [...new Set(project.tags)];
  return { ...(tags.length > 0 ? { tags } : { path: fallback }), project, scheme, learns: true };
}

/** The base model, under the project's names for its tags. */
export function readBase(recipe: Recipe): Model {
  return renamedFor(recipe, readUnrenamed(recipe));
}

const renamed = new WeakMap<Model, Map<string, Model>>();

/** The same model and the same names give the same object. */
export function renamedFor({ path, project }: Recipe, model: Model): Model {
  if (path === undefined || !project?.rename) return model;
  const known = renamed.get(model) ?? new Map<string, Model>();
  const key = JSON.stringify(project.rename);
  if (!known.has(key)) {
    const { renaming } = resolveRenaming(project.rename, tagsetOfModel(model));
    renamed.set(model, known.set(key, renaming ? new RenamedModel(model, renaming) : model));
  }
  return known.get(key)!;
}

/** Why entries of the project's `rename` do nothing. */
export function renameFaults(base: Model, { path, project }: Recipe): string[] {
  const { rename = {}, tags = [] } = project ?? {};
  const listed = tags.filter((tag) => Object.hasOwn(rename, tag));
  if (path === undefined)
    return listed.map(
      (tag) => `rename: there is no model, so change ${JSON.stringify(tag)} under "tags" instead`,
    );
  if (!project?.rename) return [];
  const tagset = tagsetOfModel(
    base instanceof RenamedModel ? base.inner : base,
    tags.filter((tag) => !listed.includes(tag)),
  );
  return resolveRenaming(rename, tagset).faults.map((fault) => `rename: ${fault}`);
}

export function readUnrenamed({ path, tags, project }: Recipe): Model {
  if (path === undefined) return new TrainedModel(emptyModel(tags!));
  if (project?.model !== undefined && !isBundled(path))
    withFile(path, () => checkInside(path, project.bounds));
  return readModel(path);
}

/** The base model's tags, and the project's own if it can take them. */
export function tagsetOf(base: Model, { project }: Recipe): Tagset {
  const tagset = tagsetOfModel(base, base.data && project?.tags);
  checkTagCount(tagset.tags.length);
  return tagset;
}
