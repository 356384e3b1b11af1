import * as vscode from "vscode";
import { jointOfTags } from "../../../../server/src/corpus/layers.js";
import { OUTSIDE, spellMarking } from "../../../../server/src/corpus/marking.js";
import { ADD_TAG } from "../../../../server/src/protocol.js";
import type { KeyedTag, Row } from "../../../../server/src/protocol/concordance.js";
import { ConcordanceRequests } from "../../../../server/src/protocol/messages.js";
import { applyAcross, type FileEdits, isApproved } from "../../commands/corpus-edit.js";
import { withTyped } from "../../commands/tag-picker.js";
import { counted, inert, mention, Refusal } from "../../messages.js";
import type { Server } from "../../server.js";
import { keyOf } from "./messages.js";

const MAX_STEPS = 200;

/**
 * Writes the Concordance's tags, one request after another. It has its own undo, since VS Code's works only in the
 * editor that has the focus.
 */
export class RowWriter {
  private readonly steps: Record<"undo" | "redo", FileEdits[]> = { undo: [], redo: [] };
  private last: Promise<unknown> = Promise.resolve();

  /** `refocus` is for after a dialog, which does not always give a page its focus back. */
  constructor(
    private readonly server: Server,
    private readonly refocus: () => void,
  ) {}

  accept(tags: KeyedTag[]): Promise<boolean> {
    return this.inTurn(() => this.write(tags, true));
  }

  /** `text` is a tag, or under a model with layers also `lemma=…`, `xpos=…` or a feature. */
  retag(rows: Row[], text: string): Promise<boolean> {
    return this.inTurn(async () => {
      const { uri } = rows[0];
      const { choices, canAdd, layers, types } = await this.server.request(ConcordanceRequests.tags, { uri });
      const isKnown = choices.some(({ tag }) => tag === text);
      const isLayer = !isKnown && layers.length > 0 && /^[^=]+=/.test(text);
      if (!isKnown && !isLayer && canAdd) {
        const detail = "It is added to tagsure.json, and the model learns it from the rows that get it.";
        const question = inert(`${text} is not a tag of this project. Add it?`);
        const answer = await vscode.window.showWarningMessage(
          question,
          { modal: true, detail },
          "Add the Tag",
        );
        this.refocus();
        if (!answer) return false;
        await vscode.commands.executeCommand(ADD_TAG, uri, text);
      }
      const isType = types.includes(text) || (types.length > 0 && text === OUTSIDE);
      const tagOf = (row: Row): string =>
        isLayer ? changeOf(row, text) : isType && row.span ? spellMarking({ ...row.span, type: text }) : text;
      return this.write(
        rows.map((row) => ({ ...keyOf(row), tag: tagOf(row) })),
        false,
      );
    });
  }

  step(way: "undo" | "redo"): Promise<boolean> {
    return this.inTurn(async () => {
      const files = this.steps[way].at(-1);
      if (!files) return (mention(`the Concordance has nothing to ${way}`), false);
      this.steps[way === "undo" ? "redo" : "undo"].push(await applyAcross(files));
      this.steps[way].pop();
      return true;
    });
  }

  private async write(tags: KeyedTag[], isFilling: boolean): Promise<boolean> {
    const edit = await this.server.request(ConcordanceRequests.retag, { tags, isFilling });
    if (edit.files.length === 0) return true;
    const extent = `${counted(edit.tokens, "token")} in ${counted(edit.files.length, "file")}`;
    const question = `Retag ${extent}? These written tags would change.`;
    if (edit.replaced.length > 0 && !(await isApproved(edit, question, "Retag").finally(this.refocus)))
      return false;
    this.steps.undo = [...this.steps.undo.slice(-MAX_STEPS), await applyAcross(edit.files)];
    this.steps.redo = [];
    mention(`tagged ${extent}`);
    return true;
  }

  /** When one fails or is declined, those that wait behind it are dropped. */
  private inTurn(write: () => Promise<boolean>): Promise<boolean> {
    const turn = this.last.then((mayGoOn) => mayGoOn !== false && write());
    const last = (this.last = turn.catch(() => false));
    void last.then(() => {
      if (this.last === last) this.last = Promise.resolve();
    });
    return turn;
  }
}

/** Only the layer that is named is written. */
function changeOf({ analysis = {} }: Row, text: string): string {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text)!;
  const layer = name.toLowerCase();
  if (layer !== "upos" && layer !== "xpos")
    return withTyped(layer === "lemma" ? { lemma: analysis.lemma } : { feats: analysis.feats }, text);
  if (analysis[layer] === undefined || value === "")
    throw new Refusal(`"${text}" names no tag of a layer that is worked on, so nothing was written.`);
  return jointOfTags({ [layer]: value })!;
}
