import { existsSync, readFileSync } from "node:fs";
import { applyEdits, modify } from "jsonc-parser";
import { TagSchema } from "../corpus/tagset.js";
import { replaceFile } from "../platform/files.js";
import { validate } from "../validate.js";
import { readProject } from "./project.js";
import type { ProjectSettings } from "./schema.js";

type Change = [path: (string | number)[], value: unknown];

/** Changes values in a tagsure.json, or makes one. Its comments and its layout stay, and a broken one is refused. */
export function editProject(path: string, changesTo: (project: ProjectSettings) => Change[]): Promise<void> {
  const exists = existsSync(path);
  let text = exists ? readFileSync(path, "utf8") : "{}\n";
  for (const [place, value] of changesTo(exists ? readProject(path) : {})) {
    text = applyEdits(
      text,
      modify(text, place, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
    );
  }
  return replaceFile(path, text);
}

/** Tags alone would mean a model that starts from nothing, so a project with neither is given `model` too. */
export function addTag(path: string, tag: string, model: string): Promise<void> {
  validate(TagSchema, tag);
  return editProject(path, ({ tags = [], model: own }) => {
    if (tags.includes(tag)) return [];
    const changes: Change[] = own === undefined && tags.length === 0 ? [[["model"], model]] : [];
    return [...changes, [["tags", tags.length], tag]];
  });
}
