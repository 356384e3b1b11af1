import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { HintBudget } from "./budget.js";

/** A request for more text than this, as on a very long line, is narrowed to the view and a margin. */
const MAX_HINT_CHARACTERS = 30_000;
const MARGIN_CHARACTERS = 3000;

const budgets = new WeakMap<vscode.TextEditor, HintBudget>();

/** Fits VS Code's request for hints to what it shows and can draw. */
export const provideInlayHints: Middleware["provideInlayHints"] = async (document, asked, cancel, next) => {
  const viewsOf = ({ visibleRanges }: vscode.TextEditor): vscode.Range[] =>
    visibleRanges.flatMap((view) => view.intersection(asked) ?? []);
  // The request does not say which editor it is for, so it serves each one that shows a part of the range.
  const editors = vscode.window.visibleTextEditors.filter(
    (editor) => editor.document === document && viewsOf(editor).length > 0,
  );
  if (editors.length === 0) return (await next(document, asked, cancel)) ?? [];

  const views = editors.flatMap(viewsOf);
  const isNarrowed = document.offsetAt(asked.end) - document.offsetAt(asked.start) > MAX_HINT_CHARACTERS;
  const ranges = isNarrowed ? widened(document, views, asked) : [asked];
  const answers = await Promise.all(ranges.map(async (range) => (await next(document, range, cancel)) ?? []));
  // The budget must remember only what gets drawn.
  if (cancel.isCancellationRequested) return [];
  const [editor] = editors;
  if (!budgets.has(editor)) budgets.set(editor, new HintBudget());
  const column = editor.selection.active.character;
  return budgets.get(editor)!.choose(answers.flat(), { views, column, isNarrowed });
};

/** The views with their margins, inside `bounds`, in order and apart. */
function widened(document: vscode.TextDocument, views: vscode.Range[], bounds: vscode.Range): vscode.Range[] {
  const moved = (position: vscode.Position, by: number): vscode.Position =>
    document.positionAt(document.offsetAt(position) + by);
  const ranges: vscode.Range[] = [];
  for (const { start, end } of views.toSorted((a, b) => a.start.compareTo(b.start))) {
    const range = new vscode.Range(
      moved(start, -MARGIN_CHARACTERS),
      moved(end, MARGIN_CHARACTERS),
    ).intersection(bounds)!;
    ranges.push(ranges.at(-1)?.intersection(range) ? ranges.pop()!.union(range) : range);
  }
  return ranges;
}
