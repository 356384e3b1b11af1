import * as vscode from "vscode";
import { isCorpus } from "./editors.js";
import type { Server } from "./server.js";

/** A move of this many characters is a jump, to where no hints are drawn yet. */
const JUMP = 1000;
/** Hints that arrive this long after those at the cursor come from the user's own scrolling. */
const SETTLING_MS = 2000;
const DRAWING_MS = 150;

/** Hints that arrive after a jump reflow the wrapped lines, and can push the cursor out of view. This brings it back. */
export function anchorCursor(server: Server): vscode.Disposable {
  const offsets = new WeakMap<vscode.TextEditor, number>();
  let jump: { editor: vscode.TextEditor; until?: number } | undefined;

  return vscode.Disposable.from(
    vscode.window.onDidChangeTextEditorSelection(({ textEditor: editor, kind }) => {
      if (!isCorpus(editor.document)) return;
      const offset = editor.document.offsetAt(editor.selection.active);
      const isJump = Math.abs(offset - (offsets.get(editor) ?? 0)) > JUMP;
      offsets.set(editor, offset);
      if (kind === vscode.TextEditorSelectionChangeKind.Mouse || !editor.selection.isEmpty) jump = undefined;
      else if (isJump) jump = { editor };
    }),
    server.hints.event(({ document, ranges }) => {
      if (document !== jump?.editor.document) return;
      const { editor } = jump;
      if (ranges.some((range) => range.contains(editor.selection))) jump.until ??= Date.now() + SETTLING_MS;
      if (jump.until === undefined || Date.now() > jump.until) return;
      setTimeout(
        () => editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport),
        DRAWING_MS,
      );
    }),
  );
}
