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
  type Notice,
  PROJECT_FILE,
  type Status,
  type WindowChoices,
  WRITE_TAG,
} from "../../server/src/protocol.js";
import { Notifications } from "../../server/src/protocol/messages.js";
import { CONCORDANCE } from "../../server/src/protocol/concordance.js";
import { isCorpus, LANGUAGES, SCHEMES } from "./editors.js";
import type { DrawnHints } from "./hints/drawn.js";
import { hintProvider } from "./hints/requests.js";

/** The language server, with its custom messages typed. It starts with the first corpus file, or the first request. */
export class Server implements vscode.Disposable {
  readonly statuses = new Map<string, Status>();
  readonly status = new vscode.EventEmitter<Status>();

  readonly notices = new vscode.EventEmitter<Notice[]>();
  readonly projects = vscode.workspace.createFileSystemWatcher(`**/${PROJECT_FILE}`);
  /** Kept here, since a server may have to start again. */
  choices: WindowChoices;

  private readonly client: LanguageClient;
  private readonly listeners: vscode.Disposable;
  private started?: Promise<void>;

  constructor(
    private readonly context: vscode.ExtensionContext,
    hints: DrawnHints,
  ) {
    this.choices = { layouts: {}, exports: context.workspaceState.get("exports", []) };
    const run = { module: context.asAbsolutePath("dist/server.js"), transport: TransportKind.ipc };
    this.client = new LanguageClient(
      "tagsure",
      "Tagsure",
      { run, debug: { ...run, options: { execArgv: ["--nolazy", "--inspect=6009"] } } },
      {
        documentSelector: LANGUAGES.flatMap((language) => SCHEMES.map((scheme) => ({ language, scheme }))),
        initializationOptions: () => ({
          isExtension: true,
          isTrusted: vscode.workspace.isTrusted,
          choices: this.choices,
          tagsure: JSON.parse(JSON.stringify(vscode.workspace.getConfiguration().get("tagsure"))) as unknown,
        }),
        synchronize: { fileEvents: this.projects },
        markdown: { isTrusted: { enabledCommands: [WRITE_TAG, CONCORDANCE] } },
        middleware: { provideInlayHints: hintProvider(hints) },
      },
    );
    this.client.onNotification(Notifications.notices, ({ notices }) => this.notices.fire(notices));
    this.client.onNotification(Notifications.status, (status) => {
      this.statuses.set(status.uri, status);
      this.status.fire(status);
    });
    this.client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) this.notices.fire([]);
      if (newState !== State.Running) return;
      // A choice may have been made while it started.
      this.notify(Notifications.choices, this.choices);
      void vscode.commands.executeCommand("setContext", "tagsure.isActive", true);
    });
    this.listeners = vscode.Disposable.from(
      this.projects,
      vscode.workspace.onDidOpenTextDocument(() => void this.startIfNeeded()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.started && this.restart()),
      vscode.workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration("tagsure.model") && this.choose({ model: undefined }),
      ),
    );
  }

  async startIfNeeded(): Promise<void> {
    if (vscode.workspace.textDocuments.some(isCorpus)) await (this.started ??= this.client.start());
  }

  restart(): Promise<void> {
    return (this.started = this.client.isRunning() ? this.client.restart() : this.client.start());
  }

  request<Params, Result>(
    { method }: RequestType<Params, Result, void>,
    params: Params,
    cancel?: vscode.CancellationToken,
  ): Promise<Result> {
    this.started ??= this.client.start();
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
    if (this.started) this.client.sendNotification(method, params).catch(() => {});
  }

  choose(choices: Partial<WindowChoices>): void {
    this.choices = { ...this.choices, ...choices };
    if (choices.exports) void this.context.workspaceState.update("exports", choices.exports);
    this.notify(Notifications.choices, this.choices);
  }

  dispose(): Promise<void> {
    this.listeners.dispose();
    return this.client.dispose();
  }
}
