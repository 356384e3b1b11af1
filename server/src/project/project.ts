import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import picomatch from "picomatch";
import { glob } from "tinyglobby";
import { PROJECT_FILE } from "../protocol.js";
import { parseJson, validate } from "../validate.js";
import { withFile } from "../platform/files.js";
import { modelPath } from "./models.js";
import { ProjectSchema, type ProjectSettings, type ReadOptions } from "./schema.js";

/** A tagsure.json, as plain data. */
export interface Project extends ProjectSettings {
  path: string;
}

/** The path of the nearest tagsure.json, from `folder` up. */
export function findProject(folder: string): string | undefined {
  const path = join(folder, PROJECT_FILE);
  if (existsSync(path)) return path;
  return dirname(folder) === folder ? undefined : findProject(dirname(folder));
}

export function readProject(path: string): Project {
  return withFile(path, () => ({ ...validate(ProjectSchema, parseJson(readFileSync(path, "utf8"))), path }));
}

export function projectAround(folder: string): Project | undefined {
  const path = findProject(resolve(folder));
  return path === undefined ? undefined : readProject(path);
}

/** The file of the model that the project starts from, or nothing where it starts from its tags alone. */
export function baseModelPath(project: Project | undefined, fallback: string): string | undefined {
  if (project?.model !== undefined) return modelPath(project.model, dirname(project.path));
  return project?.tags?.length ? undefined : fallback;
}

/** The project's options for a file, under those that the user gave. */
export function readOptionsFor(
  project: Project | undefined,
  file: string,
  given: ReadOptions = {},
): ReadOptions {
  let options: ReadOptions = {};
  for (const [pattern, entry] of Object.entries(project?.files ?? {})) {
    if (matches(project!, atAnyDepth(pattern), file)) options = { ...options, ...entry };
  }
  // The project's column and separator were meant for the project's layout.
  if (given.layout && options.layout && given.layout !== options.layout)
    options = { encoding: options.encoding };
  return {
    ...options,
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };
}

/** Whether the project names the file, among its `files` or its `train` files. */
export function claims(project: Project | undefined, file: string): boolean {
  const patterns = [...Object.keys(project?.files ?? {}).map(atAnyDepth), ...(project?.train ?? [])];
  const isOwn = basename(file) === PROJECT_FILE || file.endsWith(".tagsure");
  return !isOwn && patterns.some((pattern) => !pattern.startsWith("!") && matches(project!, pattern, file));
}

export async function trainFiles(project: Project | undefined): Promise<string[]> {
  if (!project?.train?.length) return [];
  const ignore = [PROJECT_FILE, "*.tagsure", "node_modules/**"].map((name) => `**/${name}`);
  const found = await glob(project.train, { cwd: dirname(project.path), ignore });
  return found.map((file) => resolve(dirname(project.path), file)).sort();
}

function atAnyDepth(pattern: string): string {
  return pattern.includes("/") ? pattern : `**/${pattern}`;
}

function matches(project: Project, pattern: string, file: string): boolean {
  const path = relative(dirname(project.path), resolve(file)).split(sep).join("/");
  return picomatch.isMatch(path, pattern, { dot: true });
}
