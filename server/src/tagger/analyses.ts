// What a token's whole analyses say of each of its layers and features.
import { featuresOf, type LayerName, NONE, pairsOf, Slot, type Tags, tagsIn } from "../corpus/layers.js";
import type { Cell } from "../corpus/sentence.js";
import type { Tagset } from "../corpus/tagset.js";
import { doubt } from "./audit.js";
import type { Analysed, Marginal } from "./decode.js";

export interface RankedAnalysis {
  tags: Tags;
  probability: number;
}

type Measure = "probability" | "openProbability";

/** Every tag of a layer above zero, the most probable first. */
export function marginalsIn(
  analyses: readonly Analysed[],
  layer: LayerName,
  measure: Measure = "probability",
): Marginal[] {
  const slot = Slot[layer];
  const marginals: Marginal[] = [];
  let total = 0;
  for (const analysis of analyses) {
    const probability = analysis[measure];
    if (!(probability > 0)) continue;
    const tag = analysis.slots[slot];
    const known = marginals.find((marginal) => marginal.tag === tag);
    if (known) known.probability += probability;
    else marginals.push({ tag, probability });
    total += probability;
  }
  for (const marginal of marginals) marginal.probability /= total;
  return marginals.sort((a, b) => b.probability - a.probability);
}

export function probabilityIn(marginals: readonly Marginal[], tag: string | undefined): number {
  return marginals.find((marginal) => marginal.tag === tag)?.probability ?? 0;
}

/** The analyses as far as these layers tell them apart, the most probable first. */
export function rankAnalyses(
  analyses: readonly Analysed[],
  layers: readonly LayerName[],
  measure: Measure,
): RankedAnalysis[] {
  const ranked = new Map<string, RankedAnalysis>();
  for (const analysis of analyses.filter((each) => each[measure] > 0)) {
    const key = layers.map((layer) => analysis.slots[Slot[layer]]).join("\t");
    const entry = ranked.get(key) ?? { tags: tagsIn(analysis.slots, layers), probability: 0 };
    entry.probability += analysis[measure];
    ranked.set(key, entry);
  }
  return [...ranked.values()].sort((a, b) => b.probability - a.probability);
}

/**
 * The marginals that each of a token's written cells is judged by: those with the whole token open, which finds an
 * analysis that is wrong throughout. If every cell passes, but they do not go together, the least likely one is judged
 * given the others.
 */
export function writtenMarginals(
  analyses: readonly Analysed[],
  cells: readonly Cell[],
  threshold: number,
): Map<Cell, Marginal[]> {
  const written = cells.filter(({ tag, layer }) => tag !== undefined && !(layer === "lemma" && tag === NONE));
  const judged = written.filter(({ isContext }) => !isContext);
  const result = new Map(judged.map((cell) => [cell, marginalsIn(analyses, cell.layer!, "openProbability")]));
  const together = analyses.reduce(
    (sum, each) => (each.probability > 0 ? sum + each.openProbability : sum),
    0,
  );
  if (together >= threshold || judged.some((cell) => doubt(cell.tag!, result.get(cell)!, threshold)))
    return result;
  const posteriorOf = (cell: Cell): number => probabilityIn(result.get(cell)!, cell.tag);
  for (const cell of judged.sort((a, b) => posteriorOf(a) - posteriorOf(b))) {
    const fitting = analyses.filter(({ slots }) =>
      written.every((other) => other === cell || slots[Slot[other.layer!]] === other.tag),
    );
    const marginals = marginalsIn(fitting, cell.layer!, "openProbability");
    if (doubt(cell.tag!, marginals, threshold)) return result.set(cell, marginals);
  }
  return result;
}

/** From the marginals of FEATS, those of each feature, where the value `NONE` is to lack it. */
export function featureMarginals(marginals: readonly Marginal[]): { name: string; values: Marginal[] }[] {
  const bundles = marginals.map(({ tag }) => new Map(featuresOf(tag)));
  const names = [...new Set(bundles.flatMap((bundle) => [...bundle.keys()]))];
  return names.sort(byName).map((name) => {
    const sums = new Map<string, number>();
    bundles.forEach((bundle, index) => {
      const value = bundle.get(name) ?? NONE;
      sums.set(value, (sums.get(value) ?? 0) + marginals[index].probability);
    });
    const values = Array.from(sums, ([tag, probability]) => ({ tag, probability }));
    return { name, values: values.sort((a, b) => b.probability - a.probability) };
  });
}

/** The values that the model has for each feature. */
export function valuesOfFeatures(tagset: Tagset): Map<string, string[]> {
  const values = new Map<string, string[]>();
  for (const [name, value] of featuresOf([...tagset.of("feats").pairs].sort(byName).join("|")))
    values.set(name, [...(values.get(name) ?? []), value]);
  return values;
}

/** The part of a cell's written tag that the model has never seen: the tag, or one of its features. Any lemma is known. */
export function unknownIn({ tag, foreignTag, layer }: Cell, tagset: Tagset): string | undefined {
  if (tag === undefined || layer === undefined || layer === "lemma") return foreignTag;
  const known = tagset.of(layer);
  return layer === "feats"
    ? pairsOf(tag).find((pair) => !known.pairs.has(pair))
    : known.has(tag)
      ? undefined
      : tag;
}

function byName(a: string, b: string): number {
  return a.toLowerCase() < b.toLowerCase() ? -1 : 1;
}
