import type { ReviewGroup } from "../protocol.js";
import type { Analysis } from "../document/analysis.js";
import { misfitOf } from "../features/diagnostics.js";
import { contextOf, messageOfFinding } from "../tagger/findings.js";

const MAX_ITEMS = 100;
const MAX_GROUPS = 1000;

/** The uncertain and suspect tokens of many files, by word. */
export class Review {
  private readonly groups = new Map<string, ReviewGroup>();

  include(analysis: Analysis): void {
    const { document, tagging } = analysis;
    const isMisfit = misfitOf(analysis) !== undefined;
    for (const segment of document.segments) {
      const { findings, taggedTokens } = analysis.view(segment);
      const { rangeOf } = segment.locator();
      for (const finding of findings) {
        if (isMisfit && finding.code === "unknown-tag") continue;
        const { token } = finding.tagged;
        const item = {
          uri: document.uri,
          range: rangeOf(token.start, token.end),
          isSuspect: finding.code !== "low-posterior",
          message: messageOfFinding(finding, tagging),
          context: contextOf(taggedTokens, taggedTokens.indexOf(finding.tagged)),
        };
        this.add(token.form.toLowerCase(), item);
      }
    }
  }

  /** The words with the most tokens first, since one decision there teaches the model most. */
  result(): { groups: ReviewGroup[]; words: number } {
    const groups = [...this.groups.values()].sort((a, b) => b.count - a.count);
    return { groups: groups.slice(0, MAX_GROUPS), words: groups.length };
  }

  private add(word: string, item: ReviewGroup["items"][number]): void {
    const group = this.groups.get(word) ?? { word, count: 0, items: [] };
    this.groups.set(word, group);
    group.count++;
    const { items } = group;
    items.splice(
      item.isSuspect ? items.findLastIndex(({ isSuspect }) => isSuspect) + 1 : items.length,
      0,
      item,
    );
    items.length = Math.min(items.length, MAX_ITEMS);
  }
}
