// The base model's tags under a project's names.
import {
  canonicalFeats,
  type LayerName,
  nameOfPair,
  NONE,
  pairsOf,
  Slot,
  type Slots,
  withFeature,
} from "../../corpus/layers.js";
import { retyped, spanTag } from "../../corpus/spans.js";
import { type Tagset, unknownTagMessage } from "../../corpus/tagset.js";

/**
 * [slots] The project's name for each of the base model's tags, renamed or not. A model of one layer has only the
 * first, and FEATS goes by its pairs. It is plain data.
 */
export type Renaming = ReadonlyMap<string, string>[];

/** Ends the model's own name for a tag of the project whose name the model has for something else. */
const ESCAPE = "\0";

/**
 * What `rename` in tagsure.json makes of a model's tags, if anything, and the entries that cannot be used. A name is
 * looked for as a tag, an entity type or a feature, in the first layer that has it, or in the one named before a colon.
 */
export function resolveRenaming(
  rename: Readonly<Record<string, string>>,
  tagset: Tagset,
): { renaming?: Renaming; faults: string[] } {
  const layers = tagset.layers?.filter((layer) => layer !== "lemma") ?? [undefined];
  const namesIn = (layer?: LayerName): readonly string[] =>
    layer === "feats" ? [...tagset.of(layer).pairs] : tagset.of(layer).tags;
  const renaming = [0, 1, 2].map(() => new Map<string, string>());
  const isNamed =
    (name: string) =>
    (tag: string, layer?: LayerName): boolean =>
      [tag, layer === "feats" ? nameOfPair(tag) : spanTag(tag).type].some(
        (own) => own.normalize() === name.normalize(),
      );
  const find = (name: string): { layer?: LayerName; tag: string; isWhole: boolean }[] => {
    const asked = layers.find((layer) => layer && name.toLowerCase().startsWith(`${layer}:`));
    const bare = asked ? name.slice(asked.length + 1) : name;
    for (const layer of asked ? [asked] : layers) {
      const whole = namesIn(layer).filter((tag) => tag.normalize() === bare.normalize());
      const found = whole.length > 0 ? whole : namesIn(layer).filter((tag) => isNamed(bare)(tag, layer));
      if (found.length > 0) return found.map((tag) => ({ layer, tag, isWhole: whole.length > 0 }));
    }
    return [];
  };
  const faults = new Set<string>();
  for (const layer of layers) for (const tag of namesIn(layer)) renaming[slotOf(layer)].set(tag, tag);
  const changes = Object.entries(rename).flatMap(([from, to]) => {
    const found = find(from);
    // A model that was trained after the change has the new name already.
    if (found.length === 0 && find(to).length === 0) faults.add(unknownTagMessage(from, tagset));
    return found.map((each) => ({ ...each, from, to }));
  });
  // An entry for one tag beats the one for its type.
  for (const { layer, tag, isWhole, from, to } of changes.sort(
    (a, b) => Number(a.isWhole) - Number(b.isWhole),
  )) {
    const name = isWhole ? to : layer === "feats" ? to + tag.slice(nameOfPair(tag).length) : retyped(tag, to);
    if (layer === "feats" && (name.includes("|") || !canonicalFeats(name)))
      faults.add(`${JSON.stringify(from)} is a feature, so its new name must be written like it`);
    else renaming[slotOf(layer)].set(tag, name);
  }
  const isChanged = renaming.some((names) => [...names].some(([tag, name]) => tag !== name));
  return { renaming: isChanged ? renaming : undefined, faults: [...faults] };
}

export function slotOf(layer: LayerName | undefined): number {
  return layer ? Slot[layer] : 0;
}

/** Translates tags between the model's names and the project's. */
export class Names {
  /** Whether some tags have become one. */
  readonly merges: boolean;
  /** [slots] The model's tags under each name. */
  private readonly members: Map<string, string[]>[];

  constructor(private readonly renaming: Renaming) {
    this.members = renaming.map((names) => {
      const members = new Map<string, string[]>();
      for (const [tag, name] of names) if (!members.get(name)?.push(tag)) members.set(name, [tag]);
      return members;
    });
    this.merges = this.members.some(({ size }, slot) => size < renaming[slot].size);
  }

  outward(tag: string, slot = 0): string {
    return convert(tag, slot, (own) => this.renaming[slot].get(own) ?? own.replace(ESCAPE, ""));
  }

  /** The model's name for a tag; for a merged one, that of its first member. */
  inward(name: string, slot = 0): string {
    return convert(
      name,
      slot,
      (own) => this.members[slot].get(own)?.[0] ?? (this.renaming[slot].has(own) ? own + ESCAPE : own),
    );
  }

  outwardSlots(slots: Slots): Slots {
    return slots.map((tag, slot) => this.outward(tag, slot));
  }

  isMerged(name: string, slot: number): boolean {
    const parts = slot === Slot.feats ? pairsOf(name) : [name];
    return slot !== Slot.lemma && parts.some((part) => (this.members[slot].get(part)?.length ?? 0) > 1);
  }
}

function convert(tag: string, slot: number, change: (name: string) => string): string {
  if (tag === "" || slot === Slot.lemma) return tag;
  if (slot !== Slot.feats) return change(tag);
  const pairs = pairsOf(tag);
  const changed = pairs.map(change);
  if (changed.every((pair, place) => pair === pairs[place])) return tag;
  return changed.reduce(
    (feats, pair) => withFeature(feats, nameOfPair(pair), pair.slice(pair.indexOf("=") + 1)),
    NONE,
  );
}
