import * as vscode from "vscode";
import { LanguageClient, State, TransportKind } from "vscode-languageclient/node";
import {
  type LayoutOptions,
  type Notifications,
  PROJECT_FILE,
  type Requests,
  type Status,
  type Notice,
  WRITE_TAG,
} from "../../server/src/protocol.js";
import { LANGUAGES, SCHEMES } from "./editors.js";
import { inert } from "./messages.js";
import { provideInlayHints } from "./hints/requests.js";

/** The language server, with its custom messages typed. */
export class Server implements vscode.Disposable {
  readonly statuses = new Map<string, Status>();
  readonly status = new vscode.EventEmitter<Status>();
  readonly progress = new vscode.EventEmitter<number>();
  private readonly client: LanguageClient;
  private readonly layouts = new Map<string, LayoutOptions>();
  private readonly watcher = vscode.workspace.createFileSystemWatcher(`**/${PROJECT_FILE}`);

  constructor(context: vscode.ExtensionContext) {
    const run = { module: context.asAbsolutePath("dist/server.js"), transport: TransportKind.ipc };
    this.client = new LanguageClient(
      "tagsure",
      "Tagsure",
      { run, debug: { ...run, options: { execArgv: ["--nolazy", "--inspect=6009"] } } },
      {
        documentSelector: LANGUAGES.flatMap((language) => SCHEMES.map((scheme) => ({ language, scheme }))),
        initializationOptions: () => ({
          isExtension: true,
          tagsure: JSON.parse(JSON.stringify(vscode.workspace.getConfiguration().get("tagsure"))) as unknown,
        }),
        synchronize: { fileEvents: this.watcher },
        markdown: { isTrusted: { enabledCommands: [WRITE_TAG] } },
        middleware: { provideInlayHints },
      },
    );
    this.client.onNotification("tagsure/notice", showNotice);
    this.client.onNotification("tagsure/progress", ({ share }: { share: number }) =>
      this.progress.fire(share),
    );
    this.client.onNotification("tagsure/status", (status: Status) => {
      this.statuses.set(status.uri, status);
      this.status.fire(status);
    });
    this.client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.layouts.forEach((options, uri) => this.chooseLayout(uri, options));
    });
  }

  start(): Promise<void> {
    return this.client.start();
  }

  restart(): Promise<void> {
    return this.client.isRunning() ? this.client.restart() : this.client.start();
  }

  request<Name extends keyof Requests>(
    name: Name,
    params: Requests[Name][0],
    cancel?: vscode.CancellationToken,
  ): Promise<Requests[Name][1]> {
    return cancel ? this.client.sendRequest(name, params, cancel) : this.client.sendRequest(name, params);
  }

  notify<Name extends keyof Notifications>(name: Name, params: Notifications[Name]): void {
    this.client.sendNotification(name, params).catch(() => {});
  }

  /** Kept here as well, for a server that has to start again. */
  chooseLayout(uri: string, options: LayoutOptions): void {
    this.layouts.set(uri, options);
    this.notify("tagsure/layout", { uri, options });
  }

  dispose(): Promise<void> {
    this.watcher.dispose();
    return this.client.dispose();
  }
}

async function showNotice({ message, remedy }: Notice): Promise<void> {
  const ways: Record<string, [string, ...unknown[]]> =
    remedy === undefined
      ? {}
      : remedy === "model"
        ? { "Select Model": ["tagsure.selectModel"] }
        : remedy === "settings"
          ? { "Open Settings": ["workbench.action.openSettings", "tagsure"] }
          : { [`Open ${PROJECT_FILE}`]: ["vscode.open", vscode.Uri.file(remedy.path)] };
  const chosen = await vscode.window.showWarningMessage(inert(message), ...Object.keys(ways));
  if (chosen) await vscode.commands.executeCommand(...ways[chosen]);
}
