import * as vscode from "vscode";
import { CORPUS_ENDINGS, SHARED_NAME } from "../../../server/src/protocol.js";
import { isCorpus } from "../editors.js";
import { inert } from "../messages.js";

const MAX_DRAWN_CHARACTERS = 20 * 2 ** 20;
const MAX_DRAWN_LINES = 300_000;
const MAX_SYNCED_BYTES = 50 * 2 ** 20;

/** Says why, and what to do, where VS Code itself stops drawing hints or never hands a file over. */
export function explainLargeFiles(): vscode.Disposable {
  const told = new Set<string>();
  const isNews = (uri: vscode.Uri): boolean => told.size < told.add(uri.toString()).size;

  const checkDocument = async (document: vscode.TextDocument): Promise<void> => {
    const editor = vscode.workspace.getConfiguration("editor");
    if (!isCorpus(document) || !editor.get("largeFileOptimizations")) return;
    const length = document.offsetAt(new vscode.Position(document.lineCount, 0));
    if ((length <= MAX_DRAWN_CHARACTERS && document.lineCount <= MAX_DRAWN_LINES) || !isNews(document.uri))
      return;
    const message = inert(
      `${vscode.workspace.asRelativePath(document.uri)}: VS Code draws no hints in a file over 20 MB or 300,000 lines while editor.largeFileOptimizations is on.`,
    );
    if (!(await vscode.window.showWarningMessage(message, "Turn It Off and Reload"))) return;
    await editor.update("largeFileOptimizations", false, true);
    await vscode.commands.executeCommand("workbench.action.reloadWindow");
  };

  // Such a file has a tab, but no document.
  const checkTab = async ({ input }: vscode.Tab): Promise<void> => {
    if (!(input instanceof vscode.TabInputText)) return;
    const { path } = input.uri;
    if (!SHARED_NAME.test(path) && !CORPUS_ENDINGS.some((ending) => path.endsWith(`.${ending}`))) return;
    const size = await vscode.workspace.fs.stat(input.uri).then(
      ({ size }) => size,
      () => 0,
    );
    const isSynced = vscode.workspace.textDocuments.some(
      ({ uri }) => uri.toString() === input.uri.toString(),
    );
    if (size <= MAX_SYNCED_BYTES || isSynced || !isNews(input.uri)) return;
    const name = vscode.workspace.asRelativePath(input.uri);
    await vscode.window.showWarningMessage(
      inert(
        `VS Code gives extensions no file over 50 MB, so ${name} has no hints. Split it, or tag it with the tagsure command.`,
      ),
    );
  };

  vscode.workspace.textDocuments.forEach((document) => void checkDocument(document));
  vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs).forEach((tab) => void checkTab(tab));
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(checkDocument),
    vscode.window.tabGroups.onDidChangeTabs(({ opened }) => opened.forEach((tab) => void checkTab(tab))),
  );
}
