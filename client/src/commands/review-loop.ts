import * as vscode from "vscode";
import { type Choice, Requests, type Search, type TokenInfo } from "../../../server/src/protocol.js";
import { corpusEditor, placeOf, toRange } from "../editors.js";
import { inert, mention, Refusal } from "../messages.js";
import type { Server } from "../server.js";
import { writeTags } from "./write-tags.js";

/** Going from doubt to doubt, and deciding each. */
export class ReviewLoop implements vscode.Disposable {
  /** How "move on" moves: in reading order, or least sure first once the user has asked for that. */
  private order: Search = { target: "next" };
  private current?: { editor: vscode.TextEditor; range: vscode.Range; posterior: number };
  private readonly outline = vscode.window.createTextEditorDecorationType({
    outline: "1px solid",
    outlineColor: new vscode.ThemeColor("focusBorder"),
    backgroundColor: new vscode.ThemeColor("editor.wordHighlightStrongBackground"),
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  private readonly listeners: vscode.Disposable[];

  constructor(private readonly server: Server) {
    this.listeners = [
      this.outline,
      vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
        if (kind !== undefined && textEditor === this.current?.editor && !this.isAtCurrent()) this.forget();
      }),
    ];
  }

  async go(target: Search["target"]): Promise<void> {
    if (target === "leastSure" && this.order.target === "leastSure" && this.isAtCurrent()) return this.skip();
    if (target !== "disagreement") this.order = { target: target === "leastSure" ? target : "next" };
    await this.jump({ target });
  }

  async skip(): Promise<void> {
    if (this.order.target === "leastSure" && this.isAtCurrent()) this.order.above = this.current!.posterior;
    await this.moveOn();
  }

  async accept(): Promise<void> {
    const editor = corpusEditor();
    const written = await writeTags(this.server, editor, {
      kind: "acceptToken",
      position: placeOf(editor).position,
    });
    if (written !== undefined) await this.moveOn();
  }

  async acceptSentence(): Promise<void> {
    const editor = corpusEditor();
    const written = await writeTags(this.server, editor, {
      kind: "acceptSentence",
      position: placeOf(editor).position,
    });
    if (written !== undefined) await this.moveOn();
  }

  /** With a tag, which a key binding can give, it does not ask. */
  async choose(given?: string): Promise<void> {
    const editor = corpusEditor();
    const token = await tokenAtCursor(this.server, editor);
    // The picker may cover the token, so its title shows the context.
    const tag = given ?? (await pickTag(token, token.context));
    if (tag === undefined) return;
    const written = await writeTags(
      this.server,
      editor,
      { kind: "write", position: token.range.start, tag },
      token.version,
    );
    if (written !== undefined) await this.moveOn();
  }

  async clear(): Promise<void> {
    const editor = corpusEditor();
    await writeTags(this.server, editor, {
      kind: "write",
      position: placeOf(editor).position,
      tag: undefined,
    });
  }

  /** Puts the cursor after the form, where typing the separator offers the tags. A selection would be typed over. */
  show(editor: vscode.TextEditor, range: vscode.Range, posterior = 0): void {
    this.forget();
    this.current = { editor, range, posterior };
    editor.selection = new vscode.Selection(range.end, range.end);
    editor.setDecorations(this.outline, [range]);
    editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  dispose(): void {
    for (const listener of this.listeners) listener.dispose();
  }

  private async moveOn(): Promise<void> {
    const hasSkipped = this.order.target === "leastSure" && this.order.above !== undefined;
    if ((await this.jump(this.order, hasSkipped)) || !hasSkipped) return;
    this.order = { target: "leastSure" };
    await this.jump(this.order);
  }

  private async jump(search: Search, isQuiet = false): Promise<boolean> {
    const editor = corpusEditor();
    const found = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Searching" },
      () => this.server.request(Requests.find, { ...placeOf(editor), ...search }),
    );
    if (found) {
      this.show(editor, toRange(found.range), found.posterior);
    } else if (!isQuiet) {
      this.forget();
      mention(
        search.target === "disagreement"
          ? "the losses agree on every token"
          : "no uncertain token is left; Accept File confirms the rest",
      );
    }
    return found !== null;
  }

  private isAtCurrent(): boolean {
    return this.current?.range.contains(this.current.editor.selection.active) ?? false;
  }

  private forget(): void {
    this.current?.editor.setDecorations(this.outline, []);
    this.current = undefined;
  }
}

export async function tokenAtCursor(server: Server, editor: vscode.TextEditor): Promise<TokenInfo> {
  const token = await server.request(Requests.token, placeOf(editor));
  if (!token) throw new Refusal("Put the cursor on a token first.");
  return token;
}

export async function pickTag({ choices }: TokenInfo, title: string): Promise<string | undefined> {
  const item = ({ tag, probability, gloss }: Choice): vscode.QuickPickItem & { tag: string } => {
    return { tag, label: inert(tag), description: gloss ? `${probability} · ${gloss}` : probability };
  };
  const options = { title: inert(title), placeHolder: "Pick a tag, or type any tag of the model" };
  return (await vscode.window.showQuickPick(choices.map(item), options))?.tag;
}
