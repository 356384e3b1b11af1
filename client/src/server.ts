import * as vscode from "vscode";
import { LanguageClient, type Middleware, State, TransportKind } from "vscode-languageclient/node";
import {
  type LayoutOptions,
  type Notifications,
  PROJECT_FILE,
  type Requests,
  type Status,
  type Trouble,
  WRITE_TAG,
} from "../../server/src/protocol.js";
import { LANGUAGES, SCHEMES } from "./editors.js";
import { inert } from "./messages.js";
import { withinBudget } from "./hint-budget.js";

/** A request for more text than this, as on a very long line, is narrowed to the view and a margin. */
const MAX_HINT_CHARACTERS = 30_000;
const MARGIN_CHARACTERS = 3000;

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
        middleware: { provideInlayHints: this.provideInlayHints },
      },
    );
    this.client.onNotification("tagsure/trouble", showTrouble);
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

  private readonly provideInlayHints: Middleware["provideInlayHints"] = async (
    document,
    asked,
    cancel,
    next,
  ) => {
    // The request does not say which editor it is for, so it serves each one that shows a part of the range.
    const editors = vscode.window.visibleTextEditors.filter((editor) => editor.document === document);
    const views = editors.flatMap(({ visibleRanges }) =>
      visibleRanges.flatMap((view) => view.intersection(asked) ?? []),
    );
    const isLong = document.offsetAt(asked.end) - document.offsetAt(asked.start) > MAX_HINT_CHARACTERS;
    const ranges = isLong && views.length > 0 ? widened(document, views, asked) : [asked];
    const answers = await Promise.all(
      ranges.map(async (range) => (await next(document, range, cancel)) ?? []),
    );
    return views.length > 0
      ? withinBudget(answers.flat(), views, editors[0].selection.active.character)
      : answers.flat();
  };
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

async function showTrouble({ message, wayOut }: Trouble): Promise<void> {
  const ways: Record<string, [string, ...unknown[]]> =
    wayOut === undefined
      ? {}
      : wayOut === "model"
        ? { "Select Model": ["tagsure.selectModel"] }
        : wayOut === "settings"
          ? { "Open Settings": ["workbench.action.openSettings", "tagsure"] }
          : { [`Open ${PROJECT_FILE}`]: ["vscode.open", vscode.Uri.file(wayOut.path)] };
  const chosen = await vscode.window.showWarningMessage(inert(message), ...Object.keys(ways));
  if (chosen) await vscode.commands.executeCommand(...ways[chosen]);
}
