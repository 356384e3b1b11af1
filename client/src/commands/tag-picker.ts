import * as vscode from "vscode";
import {
  describeTag,
  featuresOf,
  jointOfTags,
  type Tags,
  tagsOf,
  withFeature,
} from "../../../server/src/corpus/layers.js";
import type { Choice, TokenInfo } from "../../../server/src/protocol.js";
import { inert, Refusal } from "../messages.js";

/** One without a tag stands for what is typed. */
type Item = vscode.QuickPickItem & { tag?: string };

const LEMMA = "lemma=";

/**
 * Asks for a tag. It opens at once and gets its list later, and only the user closes it, because keys that are
 * typed while it is not there go into the text.
 */
export class TagPicker {
  private readonly picker = vscode.window.createQuickPick<Item>();
  /** The item that was taken, or else what had been typed. */
  private readonly answer: Promise<{ item?: Item; typed: string } | undefined>;
  private isOpen = true;
  private isAsked = false;
  /** The item that the typed text names, until the list on screen has moved to it. */
  private named?: Item;

  constructor() {
    const { picker } = this;
    picker.placeholder = "Pick a tag, or type its name or meaning";
    picker.matchOnDescription = picker.busy = true;
    this.answer = new Promise<{ item?: Item; typed: string } | undefined>((resolve) => {
      picker.onDidAccept(() => {
        const [item, typed] = [this.named ?? picker.selectedItems.at(0), picker.value.trim()];
        if (item && item.tag === undefined && (typed === "" || typed === LEMMA)) picker.value = LEMMA;
        else resolve({ item, typed });
      });
      picker.onDidHide(() => resolve(undefined));
    }).finally(() => {
      this.isOpen = false;
      picker.dispose();
    });
    picker.show();
  }

  async ask({ choices, written, analysis }: TokenInfo, title: string): Promise<string | undefined> {
    const { picker } = this;
    this.isAsked = true;
    if (this.isOpen) {
      const itemOf = ({ tag, label = tag, probability, gloss, by }: Choice): Item => ({
        tag,
        label: inert(label),
        description: [
          by && `$(person) ${inert(by.join(", "))}`,
          probability,
          gloss && inert(gloss),
          tag === written && "$(check) written",
        ]
          .filter(Boolean)
          .join(" · "),
      });
      // The written tag is the user's last word on this token, so it leads whatever the model thinks.
      const items = choices.map(itemOf).sort((a, b) => Number(b.tag === written) - Number(a.tag === written));
      if (analysis) {
        const kind = vscode.QuickPickItemKind.Separator;
        items.push(
          { label: "one change", kind },
          ...analysis.changes.map(itemOf),
          { label: "unlikely", kind },
          ...analysis.rare.map(itemOf),
        );
        const typable = [
          cellsOf(analysis).lemma !== undefined && "a lemma",
          cellsOf(analysis).feats !== undefined && "a feature, such as Number=Plur",
        ]
          .filter(Boolean)
          .join(", or ");
        if (typable)
          items.push({ label: "$(edit) Take what is typed", description: typable, alwaysShow: true });
        picker.placeholder = `Pick an analysis${typable && `, or type ${typable}`}`;
        // A change's description repeats the whole analysis, and matches must stay in the order of probability.
        Object.assign(picker, { matchOnDescription: false, sortByLabel: false });
      }
      picker.items = items;
      if (analysis) this.followNames();
      picker.title = inert(title);
      picker.busy = false;
    }
    const answer = await this.answer;
    if (!answer || answer.item?.tag !== undefined) return answer?.item?.tag;
    const { item, typed } = answer;
    if (!analysis) return tagNamed(typed, choices);
    const all = [...choices, ...analysis.changes, ...analysis.rare];
    const named = item ? undefined : all.find(({ label }) => label!.toLowerCase() === typed.toLowerCase());
    return (
      named?.tag ?? (item || typed.includes("=") ? withTyped(cellsOf(analysis), typed) : tagNamed(typed, all))
    );
  }

  /** For when the picker's turn is over. If it never got a token, it says so. */
  giveUp(): void {
    if (this.isAsked || !this.isOpen) return;
    this.picker.title = "There is no token to tag. Press Escape.";
    this.picker.busy = false;
  }

  /** VS Code's filter finds `VERB` in `VerbForm=Fin`, so the list moves to the first item that the text names in full. */
  private followNames(): void {
    const { picker } = this;
    const follow = (): void => {
      const typed = picker.value.trim().toLowerCase();
      this.named = picker.items.find((item) => namesOf(item).includes(typed));
      if (this.named) picker.activeItems = [this.named];
    };
    picker.onDidChangeValue(follow);
    picker.onDidChangeActive(([active]) => {
      if (active === this.named) this.named = undefined;
    });
    follow();
  }
}

/** A change goes by its label, and a whole analysis by its UPOS and its XPOS. */
function namesOf({ label, tag }: Item): string[] {
  if (tag === undefined) return [];
  const { upos, xpos } = tagsOf(tag);
  const names = label === inert(describeTag(tag)) ? [upos, xpos] : [label];
  return names.flatMap((name) => name?.toLowerCase() ?? []);
}

/** What was typed without a list to look at must name one tag beyond doubt. */
function tagNamed(text: string, choices: Choice[]): string {
  const typed = text.toLowerCase();
  const fits: ((choice: Choice) => boolean)[] = [
    ({ tag, label = tag }) => label === text,
    ({ tag, label = tag }) => label.toLowerCase() === typed,
    ({ tag, label = tag }) => label.toLowerCase().startsWith(typed),
    ({ gloss }) => !!gloss?.toLowerCase().includes(typed),
  ];
  const named = fits.map((fit) => choices.filter(fit)).find(({ length }) => length > 0);
  if (named?.length !== 1) throw new Refusal(`"${text}" does not name one tag, so nothing was written.`);
  return named[0].tag;
}

/** The analysis that is shown, in which an open cell without a suggestion is empty. */
function cellsOf({ shown, open }: NonNullable<TokenInfo["analysis"]>): Tags {
  return { ...Object.fromEntries(open.map((layer) => [layer, ""])), ...shown };
}

/** The analysis with the lemma that was typed, or with the features, where `Case=` takes one out. */
export function withTyped(shown: Tags, text: string): string {
  const isLemma = text.toLowerCase().startsWith(LEMMA) || !/^[^\s=]+=/.test(text);
  if (shown[isLemma ? "lemma" : "feats"] === undefined)
    throw new Refusal(
      `This file's layout leaves out ${isLemma ? "lemmas" : "features"}, so nothing was written.`,
    );
  if (isLemma) return jointOfTags({ ...shown, lemma: text.replace(/^lemma=\s*/i, "") })!;
  const feats = featuresOf(text.replace(/\s+/g, "|")).reduce(
    (all, [name, value]) => withFeature(all, name, value || undefined),
    shown.feats!,
  );
  return jointOfTags({ ...shown, feats })!;
}
