import * as vscode from "vscode";
import { isCorpus } from "../editors.js";
import type { Server } from "../server.js";

/** Calls `onChange` whenever what is known of the whole corpus may be out of date. `isKnown` names its files on disk. */
export function watchCorpus(
  server: Server,
  isKnown: (uri: string) => boolean,
  onChange: () => void,
): vscode.Disposable {
  const disk = vscode.workspace.createFileSystemWatcher("**");
  const onNewOrGone = ({ path }: vscode.Uri): unknown =>
    /\/(?:\.git|node_modules)\//.test(path) || onChange();
  return vscode.Disposable.from(
    disk,
    disk.onDidCreate(onNewOrGone),
    disk.onDidDelete(onNewOrGone),
    disk.onDidChange(
      (uri) => (isKnown(uri.toString()) || /\.(?:json|tagsure)$/.test(uri.path)) && onChange(),
    ),
    server.status.event(() => onChange()),
    vscode.workspace.onDidCloseTextDocument((document) => isCorpus(document) && onChange()),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration("tagsure") && onChange(),
    ),
  );
}
