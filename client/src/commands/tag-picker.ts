import * as vscode from "vscode";
import type { Choice, TokenInfo } from "../../../server/src/protocol.js";
import { inert, Refusal } from "../messages.js";

type Item = vscode.QuickPickItem & { tag: string };

/**
 * Asks for a tag. It opens at once and gets its list later, and only the user closes it, because keys that are
 * typed while it is not there go into the text.
 */
export class TagPicker {
  private readonly picker = vscode.window.createQuickPick<Item>();
  /** The item that was taken, or else what had been typed. */
  private readonly answer: Promise<Item | string | undefined>;
  private isOpen = true;
  private isAsked = false;

  constructor() {
    const { picker } = this;
    picker.placeholder = "Pick a tag, or type its name or meaning";
    picker.matchOnDescription = picker.busy = true;
    this.answer = new Promise<Item | string | undefined>((resolve) => {
      picker.onDidAccept(() => resolve(picker.selectedItems[0] ?? picker.value));
      picker.onDidHide(() => resolve(undefined));
    }).finally(() => {
      this.isOpen = false;
      picker.dispose();
    });
    picker.show();
  }

  async ask({ choices, written }: TokenInfo, title: string): Promise<string | undefined> {
    const { picker } = this;
    this.isAsked = true;
    if (this.isOpen) {
      const items = choices.map(({ tag, probability, gloss }) => ({
        tag,
        label: inert(tag),
        description: [probability, gloss, tag === written && "$(check) written"].filter(Boolean).join(" · "),
      }));
      // The written tag is the user's last word on this token, so it leads whatever the model thinks.
      picker.items = items.toSorted((a, b) => Number(b.tag === written) - Number(a.tag === written));
      picker.title = inert(title);
      picker.busy = false;
    }
    const answer = await this.answer;
    return typeof answer === "string" ? tagNamed(answer.trim(), choices) : answer?.tag;
  }

  /** For when the picker's turn is over. If it never got a token, it says so. */
  giveUp(): void {
    if (this.isAsked || !this.isOpen) return;
    this.picker.title = "There is no token to tag. Press Escape.";
    this.picker.busy = false;
  }
}

/** What was typed without a list to look at must name one tag beyond doubt. */
function tagNamed(text: string, choices: Choice[]): string {
  const typed = text.toLowerCase();
  const fits: ((choice: Choice) => boolean)[] = [
    ({ tag }) => tag === text,
    ({ tag }) => tag.toLowerCase() === typed,
    ({ tag }) => tag.toLowerCase().startsWith(typed),
    ({ gloss }) => !!gloss?.toLowerCase().includes(typed),
  ];
  const named = fits.map((fit) => choices.filter(fit)).find(({ length }) => length > 0);
  if (named?.length !== 1) throw new Refusal(`"${text}" does not name one tag, so nothing was written.`);
  return named[0].tag;
}
