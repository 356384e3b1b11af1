// The edits that rename or merge a tag in a project's files and in its tagsure.json.
import { pathToFileURL } from "node:url";
import { placeOf } from "../../corpus/batch.js";
import { Tagset } from "../../corpus/tagset.js";
import { InputError } from "../../errors.js";
import { slotOf } from "../../model/rename/renaming.js";
import { editedProject, type ProjectFile } from "../../project/edits.js";
import type { Recipe } from "../../project/recipe.js";
import { namesAfter, renameChanges } from "../../project/rename.js";
import { asEditorHolds, type CorpusEdit } from "../../protocol/concordance.js";
import { CorpusEditor } from "./corpus-edits.js";
import { checksumOf, type EditorFile } from "./places.js";
import type { Retag } from "./retag.js";

export interface RenameJob {
  from: string;
  to: string;
  recipe: Recipe;
  tagset: Tagset;
  project: ProjectFile;
  files: Omit<EditorFile, "tagset">[];
}

export async function renameTag({
  from,
  to,
  recipe,
  tagset,
  project,
  files,
}: RenameJob): Promise<CorpusEdit & { project: string }> {
  const names = namesAfter(from, to, tagset);
  const editor = new CorpusEditor(Tagset.ANY);
  for (const file of files) {
    let note: string | undefined;
    try {
      await editor.add(
        { ...file, tagset },
        (tokens) =>
          tokens.flatMap((token) =>
            token.cells.flatMap((cell): Retag[] =>
              cell.tag === undefined ? [] : [[token, cell, names.outward(cell.tag, slotOf(cell.layer))]],
            ),
          ),
        (fault, batch) => (note ??= `${placeOf(batch, fault)}: ${fault.message}`),
      );
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      note = error.message;
    }
    if (note !== undefined) editor.notes.push(note);
  }
  const { before, after } = editedProject(project, () => renameChanges(recipe, from, to, names));
  const lines = asEditorHolds(before).split("\n");
  const range = {
    start: { line: 0, character: 0 },
    end: { line: lines.length - 1, character: lines.at(-1)!.length },
  };
  const uri = pathToFileURL(project.path).href;
  const own = { uri, checksum: checksumOf(before), edits: [{ range, newText: asEditorHolds(after) }] };
  const edit = editor.result();
  return { ...edit, files: [...edit.files, own], project: uri };
}
