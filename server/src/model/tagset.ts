import { Slot, slotsOf } from "../corpus/layers.js";
import { Tagset } from "../corpus/tagset.js";
import type { Model } from "./model.js";
import { Names } from "./rename/renaming.js";

/** The tags that a model's files are read with. `extraTags` go to its first layer. */
export function tagsetOfModel({ tags, layers, data }: Model, extraTags: readonly string[] = []): Tagset {
  const first = [...new Set([...tags, ...extraTags])];
  if (!layers) return new Tagset(first);
  const names = data!.renaming && new Names(data!.renaming);
  const inventory = data!.layered!.inventory.map(slotsOf).map((slots) => names?.outwardSlots(slots) ?? slots);
  const tagsIn = (slot: number): string[] =>
    [...new Set(inventory.map((slots) => slots[slot]))].filter(Boolean).sort();
  return Tagset.ofLayers(layers.map((layer) => [layer, layer === "upos" ? first : tagsIn(Slot[layer])]));
}
