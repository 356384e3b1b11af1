import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import {
  LanguageClient,
  type NotificationType,
  type RequestType,
  State,
  TransportKind,
  WorkDoneProgress,
} from "vscode-languageclient/node";
import {
  type FormatOptions,
  type Notice,
  Notifications,
  PROJECT_FILE,
  type Status,
  WRITE_TAG,
} from "../../server/src/protocol.js";
import { LANGUAGES, SCHEMES } from "./editors.js";
import type { DrawnHints } from "./hints/drawn.js";
import { hintProvider } from "./hints/requests.js";
import { inert } from "./messages.js";

/** The language server, with its custom messages typed. */
export class Server implements vscode.Disposable {
  readonly statuses = new Map<string, Status>();
  readonly status = new vscode.EventEmitter<Status>();

  private readonly client: LanguageClient;
  private readonly layouts = new Map<string, FormatOptions>();
  private readonly watcher = vscode.workspace.createFileSystemWatcher(`**/${PROJECT_FILE}`);

  constructor(context: vscode.ExtensionContext, hints: DrawnHints) {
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
        middleware: { provideInlayHints: hintProvider(hints) },
      },
    );
    this.client.onNotification(Notifications.notice, showNotice);
    this.client.onNotification(Notifications.status, (status) => {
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

  request<Params, Result>(
    { method }: RequestType<Params, Result, void>,
    params: Params,
    cancel?: vscode.CancellationToken,
  ): Promise<Result> {
    return cancel ? this.client.sendRequest(method, params, cancel) : this.client.sendRequest(method, params);
  }

  /** A long request, under a notification with its progress and a Cancel button. */
  requestWithProgress<Params, Result>(
    title: string,
    type: RequestType<Params, Result, void>,
    params: Params,
  ): Thenable<Result> {
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    return vscode.window.withProgress(options, (progress, cancel) => {
      const workDoneToken = randomUUID();
      let shown = 0;
      const listener = this.client.onProgress(WorkDoneProgress.type, workDoneToken, (step) => {
        if (step.kind === "report")
          progress.report({ increment: -shown + (shown = step.percentage ?? shown) });
      });
      return this.request(type, { ...params, workDoneToken }, cancel).finally(() => listener.dispose());
    });
  }

  notify<Params>({ method }: NotificationType<Params>, params: Params): void {
    this.client.sendNotification(method, params).catch(() => {});
  }

  /** Kept here as well, for a server that has to start again. */
  chooseLayout(uri: string, options: FormatOptions): void {
    this.layouts.set(uri, options);
    this.notify(Notifications.layout, { uri, options });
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
