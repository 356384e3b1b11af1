import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { Requests } from "../../../../server/src/protocol.js";
import { changeSetting } from "../../commands/settings.js";
import { writeTags } from "../../commands/write-tags.js";
import { activeCorpusEditor, isCorpus, placeOf } from "../../editors.js";
import { showingErrors } from "../../messages.js";
import type { Server } from "../../server.js";
import type { FromPage, ToPage } from "./messages.js";

const PAUSE_MS = 40;

/** The Sentence Inspector: a view in the panel that follows the cursor. */
export class Inspector implements vscode.WebviewViewProvider, vscode.Disposable {
  private view?: vscode.WebviewView;
  private editor = activeCorpusEditor();
  private timer?: NodeJS.Timeout;
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly server: Server,
    private readonly extensionUri: vscode.Uri,
  ) {
    const follow = (editor: vscode.TextEditor | undefined): void => {
      if (editor && isCorpus(editor.document)) this.editor = editor;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.update().catch(() => {}), PAUSE_MS);
    };
    this.listeners = [
      vscode.window.registerWebviewViewProvider("tagsure.inspector", this),
      vscode.window.onDidChangeActiveTextEditor(follow),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => follow(textEditor)),
      server.status.event(() => follow(activeCorpusEditor())),
    ];
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    const { webview } = (this.view = view);
    const roots = ["dist", "media"].map((folder) => vscode.Uri.joinPath(this.extensionUri, folder));
    const [script, style] = [
      vscode.Uri.joinPath(roots[0], "inspector.js"),
      vscode.Uri.joinPath(roots[1], "inspector.css"),
    ];
    const nonce = randomUUID();
    webview.options = { enableScripts: true, localResourceRoots: roots };
    webview.html = `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>Sentence Inspector</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
<link rel="stylesheet" href="${webview.asWebviewUri(style)}"></head>
<body><script nonce="${nonce}" src="${webview.asWebviewUri(script)}"></script></body></html>`;
    webview.onDidReceiveMessage((message: FromPage) => showingErrors(() => this.receive(message)));
    view.onDidDispose(() => (this.view = undefined));
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const listener of this.listeners) listener.dispose();
  }

  private async update(): Promise<void> {
    const { editor } = this;
    if (!this.view?.visible) return;
    const isOpen = editor && vscode.window.visibleTextEditors.includes(editor);
    const inspection = isOpen ? await this.server.request(Requests.inspect, placeOf(editor)) : null;
    await this.view?.webview.postMessage({ inspection } satisfies ToPage);
  }

  private async receive(message: FromPage): Promise<void> {
    if (message.kind === "ready") return this.update();
    if (message.kind === "lambda") return changeSetting("lambda", message.lambda);
    const { editor } = this;
    if (message.uri !== editor?.document.uri.toString()) return;
    await writeTags(this.server, editor, { kind: "fill", tags: message.tags }, message.version);
    await this.update();
  }
}
