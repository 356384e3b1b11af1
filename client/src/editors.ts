import * as vscode from "vscode";
import type { Place, Selected } from "../../server/src/protocol.js";
import { Refusal } from "./messages.js";

export const LANGUAGES = ["tok", "conllu", "tok-columns"];
/** Other schemes, such as the old side of a diff, would be learnt from as if they were the corpus. */
export const SCHEMES = ["file", "untitled"];

export function isCorpus({ languageId, uri }: vscode.TextDocument): boolean {
  return LANGUAGES.includes(languageId) && SCHEMES.includes(uri.scheme);
}

/** The server escapes other characters in the URI of a closed file than VS Code does once it is open. */
export function asEditorSpells(uri: string): string {
  return vscode.Uri.parse(uri).toString();
}

export function activeCorpusEditor(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor && isCorpus(editor.document) ? editor : undefined;
}

/** The active corpus file or, from a page such as the walkthrough, one that is on screen beside it. */
export function nearestCorpusEditor(): vscode.TextEditor | undefined {
  return activeCorpusEditor() ?? vscode.window.visibleTextEditors.find(({ document }) => isCorpus(document));
}

export function corpusEditor(): vscode.TextEditor {
  const editor = activeCorpusEditor();
  if (!editor)
    throw new Refusal("Open a corpus file first. For a file of another type, run Tagsure: Set Layout.");
  return editor;
}

export function placeOf({ document, selection: { active } }: vscode.TextEditor): Place {
  return { uri: document.uri.toString(), position: plain(active) };
}

/** The same with the selection, which stands for a span where tags mark those. */
export function selectedIn(editor: vscode.TextEditor): Place & Selected {
  const { start, end, isEmpty } = editor.selection;
  return { ...placeOf(editor), selection: isEmpty ? undefined : { start: plain(start), end: plain(end) } };
}

export function plain({ line, character }: vscode.Position): Place["position"] {
  return { line, character };
}

export function toPosition({ line, character }: Place["position"]): vscode.Position {
  return new vscode.Position(line, character);
}

export function toRange({ start, end }: Record<"start" | "end", Place["position"]>): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

export function isInView({ visibleRanges }: vscode.TextEditor, position: vscode.Position): boolean {
  return visibleRanges.some((view) => view.contains(position));
}

/** Settles when the window has carried out all that was asked of it, and its events have come back. */
export async function redrawn(): Promise<void> {
  await vscode.commands.executeCommand("noop");
}

/** Returns a function that says whether the user has since gone elsewhere, moved the cursor or typed. */
export function watchForMoves(): () => boolean {
  const whereabouts = (): unknown[] => {
    const editor = vscode.window.activeTextEditor;
    const { line, character } = editor?.selection.active ?? {};
    return [
      vscode.window.tabGroups.activeTabGroup.activeTab?.label,
      editor?.document,
      editor?.document.version,
      line,
      character,
    ];
  };
  const before = whereabouts();
  return () => whereabouts().some((part, index) => part !== before[index]);
}
