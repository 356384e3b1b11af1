import { dirname, extname, resolve } from "node:path";
import { glob } from "tinyglobby";
import { InputError } from "../errors.js";
import { claimedBy, type Project } from "../project/project.js";
import { textOf } from "../project/source.js";
import { CORPUS_ENDINGS, SHARED_NAME } from "../protocol.js";

/** What `x.tok.json` and its like end in, where a tokenised corpus has its language. */
const OTHER_TYPES =
  /\.(?:jsonl?|xml|html?|ya?ml|md|py|[jt]s|sh|log|gz|bz2|xz|zip|bin|idx|npy|tagsure|tmp|bak|swp|orig)$/i;

/** The corpus files in some folders. */
export async function corpusFilesIn(
  folders: readonly string[],
  projectAt: (folder: string) => Project | undefined,
): Promise<string[]> {
  const options = { ignore: ["**/node_modules/**"], followSymbolicLinks: false };
  const found = await Promise.all(
    [...new Set(folders)].map(async (cwd) =>
      (await glob("**", { cwd, ...options })).map((name) => resolve(cwd, name)),
    ),
  );
  const paths = [...new Set(found.flat())];
  const claimed = await corpusFilesAmong(paths, projectAt);
  return paths.filter((path) => claimed.has(path) || CORPUS_ENDINGS.includes(extname(path).slice(1)));
}

/** Those of the files that are corpus files though their type does not say so: by their project, or by name and content. */
export async function corpusFilesAmong(
  paths: readonly string[],
  projectAt: (folder: string) => Project | undefined,
): Promise<Set<string>> {
  const byProject = new Map<Project, string[]>();
  const projects = new Map(Array.from(new Set(paths.map(dirname)), (folder) => [folder, projectAt(folder)]));
  const found: string[] = [];
  for (const path of paths) {
    const project = projects.get(dirname(path));
    if (project && !byProject.get(project)?.push(path)) byProject.set(project, [path]);
    if (!SHARED_NAME.test(path) || OTHER_TYPES.test(path)) continue;
    if (!/\.ve?rt$/i.test(path) || (await isVertical(path))) found.push(path);
  }
  const claimed = await Promise.all(Array.from(byProject, (each) => claimedBy(...each)));
  return new Set([...found, ...claimed.flat()]);
}

/** Between its markup a vertical file has a word a line, which neither a shader nor a GDAL file has. */
async function isVertical(path: string): Promise<boolean> {
  try {
    for await (const start of textOf({ path, options: { encoding: "latin1" } })) {
      const rows = start.split(/[\r\n]+/).filter((line) => /^\s*[^\s<]/.test(line));
      return rows.filter((row) => /^[^\t ][^\t]*\t|^[^\t ]+$/.test(row)).length > 0.8 * rows.length;
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return false;
}
