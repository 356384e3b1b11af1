import * as vscode from "vscode";
import type { Loss } from "../../server/src/loss/losses.js";
import type { LayoutOptions } from "../../server/src/protocol.js";
import { acceptConfident, acceptFile, acceptSelection, tagOccurrences } from "./commands/bulk.js";
import { exportFile, newProject, openExample, tokenize } from "./commands/corpus-files.js";
import { adoptIfClaimed, setLayout } from "./commands/layout.js";
import { ReviewLoop } from "./commands/review-loop.js";
import {
  changeSetting,
  selectModel,
  setLambda,
  setThreshold,
  setting,
  switchLoss,
} from "./commands/settings.js";
import { evaluateModel, trainModel } from "./commands/training.js";
import { isCorpus, toRange } from "./editors.js";
import { anchorCursor } from "./hints/cursor-anchor.js";
import { explainLargeFiles } from "./hints/large-files.js";
import { Refusal, showingErrors } from "./messages.js";
import { Server } from "./server.js";
import { type ReviewItem, ReviewView } from "./views/review.js";
import { showStatus } from "./views/status-bar.js";
import { Inspector } from "./webviews/inspector/panel.js";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = (running = new Server(context));
  const loop = new ReviewLoop(server);
  const review = new ReviewView(server);

  // Keys can come faster than the server answers, and each must see the result of the one before.
  let last: Promise<unknown> = Promise.resolve();
  const inTurn = (action: () => Promise<void>): Promise<void> =>
    (last = last.then(action, action)) as Promise<void>;

  const commands: Record<string, (...args: never[]) => unknown> = {
    switchLoss: (loss?: Loss) => switchLoss(server, loss),
    setLambda: (lambda?: number) => setLambda(server, lambda),
    setThreshold: (threshold?: number) => setThreshold(server, threshold),
    selectModel: (model?: string) => selectModel(server, model),
    toggleHints: () => changeSetting("hints", !setting("hints")),
    showMarginals,
    nextUncertain: () => inTurn(() => loop.go("next")),
    previousUncertain: () => inTurn(() => loop.go("previous")),
    leastSure: () => inTurn(() => loop.go("leastSure")),
    nextDisagreement: () => inTurn(() => loop.go("disagreement")),
    skip: () => inTurn(() => loop.skip()),
    accept: () => inTurn(() => loop.accept()),
    chooseTag: (tag?: string) => inTurn(() => loop.choose(tag)),
    clearTag: () => inTurn(() => loop.clear()),
    acceptSentence: () => inTurn(() => loop.acceptSentence()),
    acceptSelection: () => acceptSelection(server),
    acceptFile: () => acceptFile(server),
    acceptConfident: (atLeast?: number) => acceptConfident(server, atLeast),
    tagOccurrences: () => tagOccurrences(server),
    inspectSentence: () => vscode.commands.executeCommand("tagsure.inspector.focus", { preserveFocus: true }),
    setLayout: (layout?: LayoutOptions) => setLayout(server, layout),
    tokenize: () => tokenize(server),
    export: () => exportFile(server),
    newProject,
    trainModel: () => trainModel(server),
    evaluateModel: () => evaluateModel(server),
    openExample: () => openExample(context),
    refreshReview: () => review.refresh(),
    restartServer: () => server.restart(),
    revealToken: async ({ uri, range }: ReviewItem) =>
      loop.show(await vscode.window.showTextDocument(vscode.Uri.parse(uri)), toRange(range)),
  };

  const adopt = (document: vscode.TextDocument): void =>
    void adoptIfClaimed(server, document).catch(() => {});
  context.subscriptions.push(
    loop,
    review,
    new Inspector(server, context.extensionUri),
    showStatus(server),
    anchorCursor(),
    explainLargeFiles(),
    vscode.workspace.onDidOpenTextDocument(adopt),
    ...Object.entries(commands).map(([name, command]) =>
      vscode.commands.registerCommand(`tagsure.${name}`, (...args: never[]) =>
        showingErrors(() => command(...args)),
      ),
    ),
  );
  await server.start();
  vscode.workspace.textDocuments.forEach(adopt);
  await vscode.commands.executeCommand("setContext", "tagsure.isActive", true);
}

export function deactivate(): Promise<void> | undefined {
  return running?.dispose();
}

/** It also works from the walkthrough, which has the focus while the file is beside it. */
async function showMarginals(): Promise<void> {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const editor = [activeTextEditor, ...visibleTextEditors].find((each) => each && isCorpus(each.document));
  if (!editor) throw new Refusal("Open a corpus file first.");
  await vscode.window.showTextDocument(editor.document, editor.viewColumn);
  await vscode.commands.executeCommand("editor.action.showHover");
}
