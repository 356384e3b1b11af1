import { basename } from "node:path";
import * as vscode from "vscode";
import type { OpenCheck } from "../../../../server/src/protocol/spot-check.js";
import { SpotCheckRequests } from "../../../../server/src/protocol/messages.js";
import { toRange } from "../../editors.js";
import { counted, inert, mention, showingErrors } from "../../messages.js";
import type { Server } from "../../server.js";
import { loadPage } from "../host-page.js";
import type { FromPage, ToPage } from "./messages.js";

const TITLE = "Spot Check";
const CLEAR_THE_WINDOW = ["workbench.action.closePanel", "workbench.action.maximizeEditorHideSidebar"];

/** The page of one sheet. It shows forms alone, so nothing that the editor draws on a corpus file is in sight. */
export class SpotCheckPanel {
  private static readonly open = new Map<string, SpotCheckPanel>();
  private readonly panel: vscode.WebviewPanel;
  /** The answers that are not yet in the sheet, by key, and how many the page has sent. */
  private readonly unsaved = new Map<string, Record<string, string>>();
  private received = 0;
  /** Writing and scoring take turns. */
  private turn: Promise<unknown> = Promise.resolve();
  private isLoaded = false;
  private isClosed = false;

  /** Reads the sheet again if its page is open, since someone else may have written in it. */
  static async show(server: Server, extensionUri: vscode.Uri, sheet: string): Promise<void> {
    const known = this.open.get(sheet);
    known?.panel.reveal();
    if (known) return known.load();
    const check = await server.requestWithProgress("Reading the spot check", SpotCheckRequests.open, {
      sheet,
    });
    if (this.open.has(sheet)) return;
    // Other editors, the Review view and the Problems panel show tags, so a blind check starts without them.
    if (!check.report) for (const command of CLEAR_THE_WINDOW) await vscode.commands.executeCommand(command);
    this.open.set(sheet, new SpotCheckPanel(server, extensionUri, sheet, check));
  }

  private constructor(
    private readonly server: Server,
    extensionUri: vscode.Uri,
    private readonly sheet: string,
    private check: OpenCheck,
  ) {
    this.panel = vscode.window.createWebviewPanel("tagsure.spotCheck", TITLE, vscode.ViewColumn.Active, {
      retainContextWhenHidden: true,
    });
    const { webview } = this.panel;
    loadPage(webview, extensionUri, "spot-check", TITLE);
    webview.onDidReceiveMessage((message: FromPage) => showingErrors(() => this.receive(message)));
    this.panel.onDidDispose(() => {
      this.isClosed = true;
      SpotCheckPanel.open.delete(sheet);
      void this.rescue();
    });
  }

  private async receive(message: FromPage): Promise<unknown> {
    const { figures, disagreements = [] } = this.check.report ?? {};
    switch (message.kind) {
      case "ready":
        // A page that is moved to another window starts again, and `check` lacks the answers since.
        return this.isLoaded && !this.check.report ? this.load() : this.showCheck();
      case "answer":
        this.unsaved.set(message.key, { ...this.unsaved.get(message.key), ...message.answers });
        this.received++;
        return this.inTurn(() => this.save());
      case "retry":
        return this.inTurn(() => this.save());
      case "score":
        return this.load();
      case "copyMethod":
        await vscode.env.clipboard.writeText(figures!.method);
        return mention("the method is on the clipboard");
      case "openReport":
        return vscode.window.showTextDocument(
          await vscode.workspace.openTextDocument({ content: figures!.text }),
        );
      case "reveal": {
        const { file, range } = disagreements[message.disagreement];
        const { start } = toRange(range);
        const options = { viewColumn: vscode.ViewColumn.Beside, selection: new vscode.Range(start, start) };
        const uri = vscode.Uri.file(file);
        await vscode.window.showTextDocument(uri, options);
        return vscode.commands.executeCommand("tagsure.revealToken", { uri: uri.toString(), range });
      }
    }
  }

  private post(message: ToPage): void {
    if (!this.isClosed) void this.panel.webview.postMessage(message);
  }

  private showCheck(): void {
    [this.isLoaded, this.received] = [true, 0];
    this.post({ kind: "check", sheet: basename(this.sheet), check: this.check });
  }

  /** A failure is shown on the page, where it stays until the sheet can be written or read again. */
  private async inTurn(action: () => Promise<void>): Promise<void> {
    await (this.turn = this.turn
      .then(action)
      .catch((error: Error) => this.post({ kind: "fault", message: error.message })));
  }

  private async save(): Promise<void> {
    const [answers, count] = [[...this.unsaved], this.received];
    if (answers.length === 0) return;
    await this.server.request(SpotCheckRequests.answer, { sheet: this.sheet, answers });
    for (const [key, given] of answers) if (this.unsaved.get(key) === given) this.unsaved.delete(key);
    this.post({ kind: "saved", count });
  }

  private load(): Promise<void> {
    return this.inTurn(async () => {
      // An answer that comes meanwhile would be missing from what is read.
      do {
        await this.save();
        this.check = await this.server.requestWithProgress("Reading the spot check", SpotCheckRequests.open, {
          sheet: this.sheet,
        });
      } while (this.unsaved.size > 0);
      this.showCheck();
    });
  }

  /** Closing the page must not lose answers that the sheet could not take. */
  private async rescue(): Promise<void> {
    await this.inTurn(() => this.save());
    while (this.unsaved.size > 0) {
      const message = `${counted(this.unsaved.size, "answer")} could not be saved in ${basename(this.sheet)}.`;
      if (!(await vscode.window.showWarningMessage(inert(message), "Save Again"))) return;
      await this.inTurn(() => this.save());
    }
  }
}
