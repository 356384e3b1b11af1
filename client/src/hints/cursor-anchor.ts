import * as vscode from "vscode";
import { isCorpus, isInView, redrawn } from "../editors.js";
import type { DrawnHints } from "./drawn.js";
import { ViewTrail } from "./view-trail.js";

/** A jump moves the view within this time. A later move is the user's. */
const JUMP_MS = 300;
/** Fewer new hints than this seldom add a row. */
const CROWD = 10;

/** Drawing hints moves wrapped text, and can push the cursor down or out of view. This brings it back. */
export function anchorCursor(hints: DrawnHints): vscode.Disposable {
  return vscode.Disposable.from(centreAfterJumps(hints), keepInView());
}

/** A jump to text that has no hints yet is made again when they are there, unless the user has moved since. */
function centreAfterJumps(hints: DrawnHints): vscode.Disposable {
  let jump: { editor: vscode.TextEditor; at: number } | undefined;
  return vscode.Disposable.from(
    vscode.window.onDidChangeTextEditorSelection(({ textEditor: editor, kind }) => {
      jump = kind === vscode.TextEditorSelectionChangeKind.Command ? { editor, at: Date.now() } : undefined;
    }),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => {
      if (textEditor === jump?.editor && Date.now() - jump.at > JUMP_MS) jump = undefined;
    }),
    hints.onDidDraw(({ document, added }) => {
      const editor = jump?.editor;
      if (document !== editor?.document || !isInView(editor, editor.selection.active)) return;
      const [top, cursor] = [editor.visibleRanges[0].start, editor.selection.active].map((at) =>
        document.offsetAt(at),
      );
      if (added.filter((offset) => top <= offset && offset <= cursor).length >= CROWD)
        void revealCursor(editor, vscode.TextEditorRevealType.InCenter);
    }),
  );
}

function keepInView(): vscode.Disposable {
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
    if (trails.get(editor)!.losesCursor(view, document.offsetAt(selection.active))) void revealCursor(editor);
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

/** The user may have moved on by the time that the window gets this, and then the view must follow them. */
async function revealCursor(
  editor: vscode.TextEditor,
  type = vscode.TextEditorRevealType.InCenterIfOutsideViewport,
): Promise<void> {
  const { active } = editor.selection;
  editor.revealRange(new vscode.Range(active, active), type);
  await redrawn();
  if (!editor.selection.active.isEqual(active)) await revealCursor(editor);
}
