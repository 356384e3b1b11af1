import * as vscode from "vscode";
import { Requests, type ReviewGroup } from "../../../server/src/protocol.js";
import { findCorpusFiles } from "../commands/corpus-files.js";
import { counted } from "../messages.js";
import type { Server } from "../server.js";

export type ReviewItem = ReviewGroup["items"][number];
type Node = ReviewGroup | ReviewItem;

const PAUSE_MS = 1000;

/** The side view of the uncertain and suspect tokens in the workspace's corpus files, by word. */
export class ReviewView implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("tagsure.review", {
    treeDataProvider: this,
    showCollapseAll: true,
  });
  private readonly listeners: vscode.Disposable[];
  private groups: ReviewGroup[] = [];
  private timer?: NodeJS.Timeout;
  private running?: vscode.CancellationTokenSource;
  /** A large corpus is scanned again less eagerly. */
  private lastScanMs = 0;

  constructor(private readonly server: Server) {
    const onStatus = server.status.event(({ counts }) => counts && this.schedule(PAUSE_MS + this.lastScanMs));
    this.listeners = [
      this.view,
      this.changed,
      onStatus,
      this.view.onDidChangeVisibility(() => this.schedule(0)),
    ];
    this.schedule(0);
  }

  getChildren(node?: Node): Node[] {
    return !node ? this.groups : "items" in node ? node.items : [];
  }

  getTreeItem(node: Node): vscode.TreeItem {
    const iconFor = ({ isSuspect }: ReviewItem): vscode.ThemeIcon =>
      new vscode.ThemeIcon(isSuspect ? "warning" : "question");
    if ("items" in node) {
      const { word, count, items } = node;
      return {
        id: word,
        label: word,
        description: count > items.length ? `${count} (the first ${items.length} are listed)` : String(count),
        iconPath: iconFor(items[0]),
        collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
      };
    }
    return {
      label: node.context,
      description: `${vscode.workspace.asRelativePath(vscode.Uri.parse(node.uri))}:${node.range.start.line + 1}`,
      tooltip: `${node.context}\n${node.message}`,
      iconPath: iconFor(node),
      command: { title: "Go to Token", command: "tagsure.revealToken", arguments: [node] },
    };
  }

  async refresh(): Promise<void> {
    this.running?.cancel();
    const { token } = (this.running = new vscode.CancellationTokenSource());
    const started = Date.now();
    try {
      const { groups, words, skipped } = await vscode.window.withProgress(
        { location: { viewId: "tagsure.review" } },
        async () => this.server.request(Requests.review, { uris: await findCorpusFiles(this.server) }, token),
      );
      this.lastScanMs = Date.now() - started;
      this.groups = groups;
      this.view.description =
        words > groups.length ? `${groups.length} of ${counted(words, "word")}` : counted(words, "word");
      this.view.message =
        skipped.length > 0
          ? `${counted(skipped.length, "file")} could not be read. ${skipped[0]}`
          : undefined;
      this.changed.fire();
    } catch (error) {
      if (!token.isCancellationRequested) this.view.message = (error as Error).message;
    }
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const listener of this.listeners) listener.dispose();
  }

  private schedule(delay: number): void {
    clearTimeout(this.timer);
    if (this.view.visible) this.timer = setTimeout(() => void this.refresh(), delay);
  }
}
