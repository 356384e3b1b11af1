import { dirname } from "node:path";
import { type Scheme, SCHEME_NAMES } from "../corpus/spans.js";
import type { Tagset } from "../corpus/tagset.js";
import { checkTagCount } from "../limits.js";
import type { Model } from "../model/model.js";
import { tagsetOfModel } from "../model/tagset.js";
import { emptyModel } from "../model/train/train.js";
import { TrainedModel } from "../model/trained.js";
import { withFile } from "../platform/files.js";
import { isBundled, modelPath, readModel } from "./models.js";
import { checkInside, type Project } from "./project.js";

/** What a file's model is made from, before any lesson. It is plain data. */
export interface Recipe {
  /** The model's file. A project that starts from its tags alone has none. */
  path?: string;
  project?: Project;
  scheme?: Scheme;
  /** Whether the model learns from the project's `train` files. */
  learns: boolean;
}

/** A `chosen` model beats the project's, and that beats the `fallback`. Both are paths. */
export function recipeFor(project: Project | undefined, fallback: string, chosen?: string): Recipe {
  const own = project?.model === undefined ? undefined : modelPath(project.model, dirname(project.path));
  const path = chosen ?? own ?? (project?.tags?.length ? undefined : fallback);
  return { path, project, scheme: project?.scheme && SCHEME_NAMES[project.scheme], learns: true };
}

export function readBase({ path, project }: Recipe): Model {
  if (path === undefined) return new TrainedModel(emptyModel([...new Set(project?.tags)]));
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
