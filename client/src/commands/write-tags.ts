import * as vscode from "vscode";
import { type Action, Requests } from "../../../server/src/protocol.js";
import { toRange } from "../editors.js";
import { counted, Refusal } from "../messages.js";
import type { Server } from "../server.js";

/**
 * The one way in which the extension changes a corpus: as one undo step, on the version that the user saw,
 * and only after asking where the result would be impossible. Returns how many tags were written, or nothing
 * if the user declined.
 */
export async function writeTags(
  server: Server,
  editor: vscode.TextEditor,
  action: Action,
  seenVersion = editor.document.version,
): Promise<number | undefined> {
  const { document } = editor;
  const { version, edits, tokens, impossible } = await server.request(Requests.propose, {
    uri: document.uri.toString(),
    action,
  });
  const checkVersion = (): void => {
    if (version === seenVersion && document.version === seenVersion) return;
    throw new Refusal("The file changed in the meantime, so nothing was written.");
  };
  checkVersion();
  if (impossible > 0) {
    const question = `These tags would make ${counted(impossible, "sentence")} impossible under the model.`;
    const detail = "The sequence and label-valid losses suggest only tags that fit together.";
    if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, "Write Anyway")))
      return undefined;
    checkVersion();
  }
  if (edits.length === 0) return 0;
  const isApplied = await editor.edit((builder) =>
    edits.forEach(({ range, newText }) => builder.replace(toRange(range), newText)),
  );
  if (!isApplied) throw new Refusal("The editor refused the change, so nothing was written.");
  return tokens;
}
