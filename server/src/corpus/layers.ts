// The layers of a treebank, and how a token's tags in several of them are held together.

export const LAYER_NAMES = ["upos", "xpos", "feats", "lemma"] as const;
export type LayerName = (typeof LAYER_NAMES)[number];

/** The tag that says that a token has nothing in a layer, such as no features. An open cell has no tag at all. */
export const NONE = "_";

/** A token's tags by layer. */
export type Tags = Partial<Record<LayerName, string>>;

/** The same in the order of `LAYER_NAMES`, where an open or absent layer is the empty string. */
export type Slots = readonly string[];
export const Slot = { upos: 0, xpos: 1, feats: 2, lemma: 3 } as const;

/** A joint tag is the slots between tabs. It stands wherever a model of one layer has a plain tag. */
export function jointOf(slots: Slots): string {
  return `${slots[0]}\t${slots[1]}\t${slots[2]}\t${slots[3]}`;
}

export function isJoint(tag: string): boolean {
  return tag.includes("\t");
}

export function slotsOf(joint: string): string[] {
  return joint.split("\t");
}

export function tagsOf(joint: string): Tags {
  return tagsIn(slotsOf(joint));
}

export function tagsIn(slots: Slots, layers: readonly LayerName[] = LAYER_NAMES): Tags {
  const tags: Tags = {};
  for (const layer of layers) if (slots[Slot[layer]]) tags[layer] = slots[Slot[layer]];
  return tags;
}

/** The joint tag, or none if no layer has a tag. */
export function jointOfTags(tags: Tags): string | undefined {
  const slots = LAYER_NAMES.map((layer) => tags[layer] ?? "");
  return slots.some(Boolean) ? jointOf(slots) : undefined;
}

export function describeTags(tags: Tags): string {
  return LAYER_NAMES.flatMap((layer) => tags[layer] ?? []).join(" ");
}

/** A plain or a joint tag as the user reads it. */
export function describeTag(tag: string): string {
  return isJoint(tag) ? describeTags(tagsOf(tag)) : tag;
}

/** Names each of some analyses by its UPOS, and by what not all of them share. Many features go by their values. */
export function tellApart(analyses: readonly Tags[]): string[] {
  return analyses.map((tags) => {
    const names = (["upos", "xpos", "lemma"] as const).flatMap((layer) =>
      layer === "upos" || analyses.some((other) => other[layer] !== tags[layer]) ? (tags[layer] ?? []) : [],
    );
    const pairs = pairsOf(tags.feats ?? NONE).filter((pair) =>
      analyses.some(({ feats = NONE }) => !pairsOf(feats).includes(pair)),
    );
    const features =
      pairs.length > 2 ? pairs.map((pair) => pair.replace(/=Yes$|^.*?=(?!Yes$|No$)/, "")) : pairs;
    // One that has only less than another of its UPOS goes by what it lacks.
    const fuller = pairs.length === 0 ? analyses.filter(({ upos }) => upos === tags.upos) : [];
    const lacking = fuller
      .flatMap(({ feats = NONE }) => pairsOf(feats))
      .filter((pair) => !pairsOf(tags.feats ?? NONE).includes(pair));
    const lacks = lacking.length > 0 ? [`no ${[...new Set(lacking.map(nameOfPair))].join(", ")}`] : [];
    return [...names, ...features, ...lacks].join(" ") || describeTags(tags).replace(/^_$/, "no features");
  });
}

/** The `Name=Value` pairs of a FEATS tag. */
export function pairsOf(feats: string): string[] {
  return feats === NONE || feats === "" ? [] : feats.split("|");
}

export function featuresOf(feats: string): [name: string, value: string][] {
  return pairsOf(feats).map((pair) => [nameOfPair(pair), pair.slice(pair.indexOf("=") + 1)]);
}

export function nameOfPair(pair: string): string {
  return pair.slice(0, Math.max(0, pair.indexOf("=")));
}

/** Sets one feature, or with `undefined` or `NONE` takes it out. */
export function withFeature(feats: string, name: string, value: string | undefined): string {
  const others = pairsOf(feats).filter((pair) => nameOfPair(pair) !== name);
  return sorted(value === undefined || value === NONE ? others : [...others, `${name}=${value}`]);
}

/** The features in the order that CoNLL-U asks for, or nothing unless they are `Name=Value` pairs with distinct names. */
export function canonicalFeats(text: string): string | undefined {
  const pairs = pairsOf(text);
  const isSound =
    pairs.every((pair) => /^[^\s=]+=[^\s=]+$/.test(pair)) &&
    new Set(pairs.map(nameOfPair)).size === pairs.length;
  return isSound ? sorted(pairs) : undefined;
}

/** Case is ignored, and whole pairs are compared, as the Universal Dependencies validator does. */
function sorted(pairs: string[]): string {
  return pairs.sort((a, b) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1)).join("|") || NONE;
}
