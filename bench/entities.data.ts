// Word lists made from tagged text, and the scores of a model with them.
import type { ListRow } from "../server/src/corpus/list-rows.js";
import type { Example } from "../server/src/corpus/sentence.js";
import { spansOf } from "../server/src/corpus/spans.js";
import type { LossChoice } from "../server/src/loss/losses.js";
import { guided } from "../server/src/model/lists/guided.js";
import { indexList } from "../server/src/model/lists/word-list.js";
import type { Model } from "../server/src/model/model.js";
import { DEFAULT_SETTINGS } from "../server/src/protocol.js";
import { decode } from "../server/src/tagger/decode.js";
import { spanKeys } from "../server/src/tagger/evaluate.js";

export type Entry = Omit<ListRow, "line">;

/** The distinct names, each with its type. */
export function namesIn(examples: readonly Example[]): Entry[] {
  const rows = examples.flatMap(({ forms, tags }) =>
    spansOf(tags).map(({ first, last, type }) => `${forms.slice(first, last + 1).join(" ")}\t${type}`),
  );
  return [...new Set(rows)].map((row) => ({ phrase: row.split("\t")[0], label: row.split("\t")[1] }));
}

/** The same seed gives the same half. */
export function randomHalf<T>(items: readonly T[], seed: number): T[] {
  let state = seed;
  const keyed = items.map((item) => ({
    item,
    key: (state = (Math.imul(state, 1664525) + 1013904223) >>> 0),
  }));
  return keyed
    .sort((a, b) => a.key - b.key)
    .slice(0, items.length >> 1)
    .map(({ item }) => item);
}

export function withList(model: Model, entries: readonly Entry[], isNew = false): Model {
  const list = indexList("list", (visit) => entries.forEach((entry, line) => visit({ ...entry, line })));
  return guided(model, { lists: [list], isNew });
}

/** Over all the parts, each of which has a model of its own. */
export function spanF1(parts: [Model, readonly Example[]][], choice: Partial<LossChoice> = {}): number {
  let [right, all] = [0, 0];
  for (const [model, examples] of parts)
    for (const { forms, tags } of examples) {
      const gold = spanKeys(tags);
      const shown = spanKeys(
        decode(model, { forms, tags: [] }).bestTags({ ...DEFAULT_SETTINGS, ...choice }).tags,
      );
      right += [...shown].filter((span) => gold.has(span)).length;
      all += gold.size + shown.size;
    }
  return (2 * right) / all;
}
