// Which sentences of two texts are the same sentence.

/** The indices of some sentences of each text, in order. */
type Stretch = [own: number[], other: number[]];

/** Equal for equal tokens in any layout: accents may be composed or not, and an inline form has `_` for a space. */
export function sentenceKey(forms: readonly string[]): string {
  return forms
    .join("\n")
    .normalize()
    .replace(/[^\S\n]+/g, "_");
}

/**
 * For each key of `own`, the index of its partner in `other`, or -1. A key that each text has once is paired wherever
 * it stands. A repeated one is paired only by its place between paired ones, and not at all where that leaves a doubt.
 */
export function align(own: readonly string[], other: readonly string[]): Int32Array {
  const partners = new Int32Array(own.length).fill(-1);
  const stretches: Stretch[] = [[[...own.keys()], [...other.keys()]]];
  for (let stretch = stretches.pop(); stretch; stretch = stretches.pop()) {
    const pairs = surePairs(stretch, own, other);
    for (const [index, partner] of pairs) partners[index] = partner;
    const taken = new Set(pairs.values());
    const ownGaps = gapsIn(stretch[0], (index) => pairs.get(index));
    const otherGaps = gapsIn(stretch[1], (index) => (taken.has(index) ? index : undefined));
    for (const [place, gap] of pairs.size > 0 ? ownGaps : [])
      if (otherGaps.has(place)) stretches.push([gap, otherGaps.get(place)!]);
  }
  return partners;
}

/** The keys that each side has once or, failing those, the ones that both have equally often and in one order. */
function surePairs(stretch: Stretch, own: readonly string[], other: readonly string[]): Map<number, number> {
  const [here, there] = [placesOf(stretch[0], own), placesOf(stretch[1], other)];
  const even = new Set([...here.keys()].filter((key) => here.get(key)!.length === there.get(key)?.length));
  const single = [...even].filter((key) => here.get(key)!.length === 1);
  if (single.length > 0) return new Map(single.map((key) => [here.get(key)![0], there.get(key)![0]]));
  const first = stretch[0].filter((index) => even.has(own[index]));
  const second = stretch[1].filter((index) => even.has(other[index]));
  const isInOrder = first.every((index, nth) => own[index] === other[second[nth]]);
  return new Map(isInOrder ? first.map((index, nth) => [index, second[nth]]) : []);
}

function placesOf(indices: readonly number[], keys: readonly string[]): Map<string, number[]> {
  const places = new Map<string, number[]>();
  for (const index of indices) if (!places.get(keys[index])?.push(index)) places.set(keys[index], [index]);
  return places;
}

/** The runs of unpaired sentences, each under the pairs that stand on its two sides. */
function gapsIn(indices: number[], pairOf: (index: number) => number | undefined): Map<string, number[]> {
  const gaps = new Map<string, number[]>();
  let [before, run] = [-1, [] as number[]];
  const close = (after: number): void => {
    if (run.length > 0) gaps.set(`${before} ${after}`, run);
    [before, run] = [after, []];
  };
  for (const index of indices) {
    const pair = pairOf(index);
    if (pair === undefined) run.push(index);
    else close(pair);
  }
  close(-1);
  return gaps;
}
