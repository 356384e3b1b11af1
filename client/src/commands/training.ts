import * as vscode from "vscode";
import { Requests } from "../../../server/src/protocol.js";
import { nearestCorpusEditor } from "../editors.js";
import { counted, inert } from "../messages.js";
import type { Server } from "../server.js";
import { findCorpusFiles } from "./corpus-files.js";

const FOLDS = 5;

export async function trainModel(server: Server): Promise<void> {
  const uris = await pickFiles(server, "Train on which files?");
  if (!uris) return;
  const first = vscode.Uri.parse(uris[0]);
  const target = await vscode.window.showSaveDialog({
    title: "Save the model as",
    defaultUri: first.scheme === "file" ? vscode.Uri.joinPath(first, "..", "model.tagsure") : undefined,
    filters: { "Tagsure model": ["tagsure"] },
  });
  if (!target) return;
  const { tokens, tags, heldOutAccuracy, warnings } = await server.requestWithProgress(
    "Training",
    Requests.train,
    { uris, out: target.fsPath },
  );
  if (warnings.length > 0) void vscode.window.showWarningMessage(inert(warnings.join(" ")));
  const accuracy =
    heldOutAccuracy === undefined
      ? "That is too little to measure its accuracy."
      : `Held-out accuracy: ${(100 * heldOutAccuracy).toFixed(1)}%.`;
  const message = `Trained on ${counted(tokens, "token")} with ${counted(tags, "tag")}. ${accuracy}`;
  if (await vscode.window.showInformationMessage(message, "Use This Model")) {
    await vscode.commands.executeCommand("tagsure.selectModel", target.fsPath);
  }
}

export async function evaluateModel(server: Server): Promise<void> {
  const uris = await pickFiles(server, "Evaluate on which tagged files?");
  if (!uris) return;
  const methods = [
    { label: "The current model", detail: "As it is without the lessons of open files.", folds: undefined },
    {
      label: "Cross-validation",
      detail: `Trains on these files ${FOLDS} times, for a corpus with no test set.`,
      folds: FOLDS,
    },
  ];
  const method = await vscode.window.showQuickPick(methods, { title: "Evaluate what?" });
  if (!method) return;
  const { html } = await server.requestWithProgress("Evaluating", Requests.evaluate, {
    uris,
    folds: method.folds,
  });
  const options = { localResourceRoots: [] };
  vscode.window.createWebviewPanel(
    "tagsure.report",
    "Evaluation",
    vscode.ViewColumn.Active,
    options,
  ).webview.html = html;
}

async function pickFiles(server: Server, title: string): Promise<string[] | undefined> {
  const near = nearestCorpusEditor()?.document.uri.toString();
  // The list follows the picker, which would otherwise open late and take the focus.
  const items = findCorpusFiles(server).then((found) => [
    ...[...new Set([...(near ? [near] : []), ...found])].map((uri) => ({
      label: inert(vscode.workspace.asRelativePath(vscode.Uri.parse(uri))),
      picked: uri === near,
      uri,
    })),
    { label: "Other files…", picked: !near && found.length === 0, uri: undefined },
  ]);
  const picked = await vscode.window.showQuickPick(items, { title, canPickMany: true });
  const wantsOthers = picked?.some(({ uri }) => uri === undefined);
  const others = wantsOthers ? await vscode.window.showOpenDialog({ title, canSelectMany: true }) : [];
  const uris = [...(picked ?? []).flatMap(({ uri }) => uri ?? []), ...(others ?? []).map(String)];
  return others && uris.length > 0 ? [...new Set(uris)] : undefined;
}
