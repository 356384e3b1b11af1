import * as vscode from "vscode";
import { type Action, Requests } from "../../../server/src/protocol.js";
import { corpusEditor, placeOf, plain } from "../editors.js";
import { counted, inert, mention, Refusal } from "../messages.js";
import type { Server } from "../server.js";
import { pickTag, tokenAtCursor } from "./review-loop.js";
import { askForShare } from "./settings.js";
import { writeTags } from "./write-tags.js";

export function acceptSelection(server: Server): Promise<void> {
  const editor = corpusEditor();
  const ranges = editor.selections
    .filter(({ isEmpty }) => !isEmpty)
    .map(({ start, end }) => ({ start: plain(start), end: plain(end) }));
  if (ranges.length === 0) throw new Refusal("Select some tokens first.");
  return inBulk(server, editor, { kind: "accept", ranges });
}

export function acceptFile(server: Server): Promise<void> {
  return inBulk(server, corpusEditor(), { kind: "accept" });
}

export async function acceptConfident(server: Server, given?: number): Promise<void> {
  const editor = corpusEditor();
  const prompt = "Every suggestion in this file with at least this posterior is confirmed.";
  const atLeast = given ?? (await askForShare("Accept confident suggestions", prompt, 0.99));
  if (atLeast !== undefined) await inBulk(server, editor, { kind: "accept", atLeast });
}

export async function tagOccurrences(server: Server): Promise<void> {
  const editor = corpusEditor();
  const token = await tokenAtCursor(server, editor);
  const { version, occurrences } = await server.request(Requests.occurrences, placeOf(editor));
  if (occurrences.length === 0) throw new Refusal(`${token.form} has a tag wherever it stands.`);
  const tag = await pickTag(
    token,
    `Tag for ${counted(occurrences.length, "untagged occurrence")} of ${token.form}`,
  );
  if (tag === undefined) return;
  // Those that the model would tag otherwise come first, since they are the ones to read.
  const items = occurrences
    .toSorted((a, b) => Number(a.suggestion === tag) - Number(b.suggestion === tag))
    .map(({ position, context, suggestion }) => ({
      label: inert(context),
      description: inert(
        `line ${position.line + 1}${suggestion === tag ? "" : `, suggested ${suggestion ?? "nothing"}`}`,
      ),
      picked: true,
      position,
    }));
  const title = inert(`Confirm these as ${tag}`);
  const kept = await vscode.window.showQuickPick(items, {
    title,
    canPickMany: true,
    placeHolder: "Untick any to leave",
  });
  if (kept)
    await inBulk(
      server,
      editor,
      { kind: "fill", tags: kept.map(({ position }) => ({ position, tag })) },
      version,
    );
}

async function inBulk(
  server: Server,
  editor: vscode.TextEditor,
  action: Action,
  version?: number,
): Promise<void> {
  const written = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Confirming tags" },
    () => writeTags(server, editor, action, version),
  );
  if (written !== undefined) mention(`confirmed ${counted(written, "tag")}`);
}
