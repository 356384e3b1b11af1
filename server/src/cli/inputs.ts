import * as v from "valibot";
import { accessSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Model } from "../model/model.js";
import { withFile } from "../platform/files.js";
import { projectModel } from "../project/learn.js";
import { modelPath } from "../project/models.js";
import { type Project, projectAround, readOptionsFor } from "../project/project.js";
import { type ReadOptions, ReadOptionsSchema } from "../project/schema.js";
import type { Source } from "../project/source.js";
import { DEFAULT_SETTINGS } from "../protocol.js";
import { validate } from "../validate.js";
import { warn } from "./output.js";

/** A file named on the command line, with the tagsure.json nearest to it. */
export interface Input extends Source {
  project?: Project;
}

export function inputsOf(files: readonly string[], flags: ReadOptions): Input[] {
  const given = validate(v.object(ReadOptionsSchema.entries), flags);
  return (files.length > 0 ? files : ["-"]).map((path) => {
    // A misspelt name is reported before the files ahead of it are worked on.
    if (path !== "-") withFile(path, () => accessSync(path));
    const project = projectAround(dirname(path));
    return { path, project, options: readOptionsFor(project, path, given) };
  });
}

let last: { project?: string; model: Model; learntFrom: string[] } | undefined;

/** The model for an input, and whether it was adapted to that very file. */
export async function modelFor(
  { path, project }: Input,
  flag: string | undefined,
): Promise<{ model: Model; isLesson: boolean }> {
  if (!last || last.project !== project?.path) {
    const chosen = flag === undefined ? undefined : modelPath(flag);
    const { warnings, ...loaded } = await projectModel(project, chosen, modelPath(DEFAULT_SETTINGS.model));
    warnings.forEach(warn);
    last = { ...loaded, project: project?.path };
  }
  return { model: last.model, isLesson: last.learntFrom.includes(resolve(path)) };
}
