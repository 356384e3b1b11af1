import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { ownEdit } from "../edits.js";
import { HintBudget } from "./budget.js";
import type { DrawnHints } from "./drawn.js";

/** A request for more text than this, as on a very long line, is narrowed to the view and a margin. */
const MAX_HINT_CHARACTERS = 30_000;
const MARGIN_CHARACTERS = 3000;

const budgets = new WeakMap<vscode.TextEditor, HintBudget>();

type Provider = NonNullable<Middleware["provideInlayHints"]>;

/** Gives VS Code hints for the text as it is, and records them. It would draw late ones where their words once stood. */
export function hintProvider(drawn: DrawnHints): Provider {
  return async (document, asked, cancel, next) => {
    while (!cancel.isCancellationRequested) {
      const { version } = document;
      const choose = await fitted(
        document,
        asked,
        async (range) => (await next(document, range, cancel)) ?? [],
      );
      await ownEdit(document);
      if (document.version !== version || cancel.isCancellationRequested) continue;
      const hints = choose();
      drawn.record(document, asked, hints);
      return hints;
    }
    return [];
  };
}

/**
 * Fits VS Code's request for hints to what it shows and can draw. The choice is left for the caller to make, since
 * the budget must remember only what gets drawn.
 */
async function fitted(
  document: vscode.TextDocument,
  asked: vscode.Range,
  ask: (range: vscode.Range) => Promise<vscode.InlayHint[]>,
): Promise<() => vscode.InlayHint[]> {
  const viewsOf = ({ visibleRanges }: vscode.TextEditor): vscode.Range[] =>
    visibleRanges.flatMap((view) => view.intersection(asked) ?? []);
  // The request does not say which editor it is for, so it serves each one that shows a part of the range.
  const editors = vscode.window.visibleTextEditors.filter(
    (editor) => editor.document === document && viewsOf(editor).length > 0,
  );
  const views = editors.flatMap(viewsOf);
  const length = document.offsetAt(asked.end) - document.offsetAt(asked.start);
  const isNarrowed = views.length > 0 && length > MAX_HINT_CHARACTERS;
  const hints = (await Promise.all((isNarrowed ? widened(document, views, asked) : [asked]).map(ask))).flat();
  const [editor] = editors;
  if (!editor) return () => hints;
  if (!budgets.has(editor)) budgets.set(editor, new HintBudget());
  return () =>
    budgets.get(editor)!.choose(hints, { views, column: editor.selection.active.character, isNarrowed });
}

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
