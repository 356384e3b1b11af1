import * as vscode from "vscode";
import type { Reshaping } from "../../../server/src/protocol.js";
import { Requests } from "../../../server/src/protocol/messages.js";
import { corpusEditor, placeOf, toPosition } from "../editors.js";
import { edit } from "../edits.js";
import { inert, Refusal } from "../messages.js";
import type { Server } from "../server.js";

/** Splits or joins at the cursor: as one undo step, and on the version that the user saw. */
export async function reshape(server: Server, reshaping: Reshaping): Promise<void> {
  const editor = corpusEditor();
  const [place, { version }] = [placeOf(editor), editor.document];
  const request = async (asked: Reshaping): Promise<void> => {
    const result = await server.request(Requests.reshape, { ...place, ...asked });
    if (result.version !== version || editor.document.version !== version)
      throw new Refusal("The file changed in the meantime, so nothing was written.");
    if (!vscode.window.visibleTextEditors.includes(editor))
      throw new Refusal("The file is no longer on screen, so nothing was written.");
    if ("question" in result) {
      const answer = await askForParts(result.question.form, result.question.mayBeMultiword);
      return answer && request(answer);
    }
    if (!(await edit(editor, [result.edit])))
      throw new Refusal("The file is read-only or has just changed, so nothing was written.");
    const cursor = toPosition(result.cursor);
    editor.selection = new vscode.Selection(cursor, cursor);
    editor.revealRange(editor.selection);
  };
  await request(reshaping);
}

async function askForParts(form: string, mayBeMultiword: boolean): Promise<Reshaping | undefined> {
  const partsOf = (text: string): string[] => text.trim().split(/\s+/);
  const text = await vscode.window.showInputBox({
    title: "Split Token",
    value: form,
    prompt: `Put spaces between the parts${mayBeMultiword ? ", or type the words of a multiword token" : ""}.`,
    validateInput: (text) =>
      partsOf(text).length < 2 && text !== form ? "Give at least two parts." : undefined,
  });
  if (text === undefined) return undefined;
  const parts = partsOf(text);
  if (!mayBeMultiword || parts.length < 2 || parts.join("") !== form) return { kind: "splitToken", parts };
  const kinds = [
    { label: "Separate tokens", description: "with SpaceAfter=No", isMultiword: false },
    { label: "One multiword token", description: "with a range above its words", isMultiword: true },
  ];
  const kind = await vscode.window.showQuickPick(kinds, { title: inert(`Split ${form} into`) });
  return kind && { kind: "splitToken", parts, isMultiword: kind.isMultiword };
}
