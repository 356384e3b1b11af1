import * as vscode from "vscode";
import { isCorpus } from "../editors.js";
import { ViewTrail } from "./view-trail.js";

/** Drawing hints moves wrapped text, and can push the cursor out of view. This brings it back. */
export function anchorCursor(): vscode.Disposable {
  const trails = new WeakMap<vscode.TextEditor, ViewTrail>();

  const follow = (editor: vscode.TextEditor, ranges = editor.visibleRanges): void => {
    const { document, selection } = editor;
    if (!isCorpus(document) || ranges.length === 0) return;
    const parts = ranges.map(({ start, end }) => [document.offsetAt(start), document.offsetAt(end)]);
    const view = {
      start: parts[0][0],
      end: parts.at(-1)![1],
      size: parts.reduce((sum, [start, end]) => sum + end - start, 0),
      at: Date.now(),
    };
    if (!trails.has(editor)) trails.set(editor, new ViewTrail());
    const cursor = new vscode.Range(selection.active, selection.active);
    if (trails.get(editor)!.losesCursor(view, document.offsetAt(cursor.start)))
      editor.revealRange(cursor, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  };
  // No event reports the view that an editor starts with.
  const followNew = (editors: readonly vscode.TextEditor[]): void =>
    editors.filter((editor) => !trails.has(editor)).forEach((editor) => follow(editor));

  followNew(vscode.window.visibleTextEditors);
  return vscode.Disposable.from(
    vscode.window.onDidChangeVisibleTextEditors(followNew),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor, visibleRanges }) =>
      follow(textEditor, visibleRanges),
    ),
  );
}
