import { type CountTable, gather, tabulate } from "./count-table.js";
import { type Counts, keyOf, pairSizes, UNTAGGED } from "./counts.js";
import { gatherLexicon, type Lexicon } from "./lexicon.js";
import { CASINGS, HASH_SEED, hashText, mix, shapeOf } from "./words.js";

/**
 * Words are grouped ever more finely: all words, those of one casing and shape, those with one ending
 * too, and those of one key. What is known of a group's neighbours backs off to the group before it.
 */
export const LEVELS = 4;
const END = 2;

/** The counts, arranged for look-up. This is plain data, so a worker can gather it and post it. */
export interface Statistics {
  lexicon: Lexicon;
  /** [codes] How common each tag, and the sentence boundary, is. */
  shares: Float64Array;
  /** [LEVELS] Columns: the word's group, its tag's code, and the code of the next tag. */
  next: CountTable[];
  /** [LEVELS] The same for the previous tag. */
  previous: CountTable[];
  /** Columns: the key, the key before, and their codes. */
  pairs: CountTable;
  /** From the hash of a shape, or of a shape and an ending, to its group. */
  shapes: Map<number, number>;
  endings: Map<number, number>;
}

export function gatherStatistics(counts: Counts): Statistics {
  const shapes = new Map<number, number>();
  const endings = new Map<number, number>();
  const [words, wordsBefore, codes, codesBefore] = counts.pairs;
  const [wordCount, , codeCount] = pairSizes(counts);

  const shares = new Float64Array(codeCount).fill(0.5);
  const bothTagged = new Int32Array(codes.length);
  const isUsed = new Uint8Array(wordCount);
  for (let row = 0; row < codes.length; row++) {
    shares[codes[row]] += counts.counts[row];
    if (codes[row] !== UNTAGGED && codesBefore[row] !== UNTAGGED) bothTagged[row] = counts.counts[row];
    isUsed[words[row]] = isUsed[wordsBefore[row]] = 1;
  }
  shares[UNTAGGED] = 0;
  const total = shares.reduce((sum, count) => sum + count);

  const [shapeOfWord, endingOfWord, keyOfWord] = [0, 1, 2].map(() => new Int32Array(wordCount));
  const shapeOfEnding = [0];
  for (let word = CASINGS; word < wordCount; word++) {
    if (!isUsed[word]) continue;
    const [shape, ending] = classHashes(counts.keys[keyOf(word)], word % CASINGS);
    keyOfWord[word] = keyOf(word);
    shapeOfWord[word] = numbered(shapes, shape);
    endingOfWord[word] = numbered(endings, ending);
    shapeOfEnding[endingOfWord[word]] = shapeOfWord[word];
  }
  const side = (owners: Int32Array, own: Int32Array, beside: Int32Array): CountTable[] => {
    const sizes = (groups: number): number[] => [groups, codeCount, codeCount];
    const byKey = tabulate([gather(keyOfWord, owners), own, beside], sizes(counts.keys.length), bothTagged);
    const byEnding = tabulate(
      [gather(endingOfWord, owners), own, beside],
      sizes(endings.size + 1),
      bothTagged,
    );
    const coarser = ({ columns, counts }: CountTable, groups: Int32Array, size: number): CountTable =>
      tabulate([gather(groups, columns[0]), columns[1], columns[2]], sizes(size), counts);
    const byShape = coarser(byEnding, Int32Array.from(shapeOfEnding), shapes.size + 1);
    return [coarser(byShape, new Int32Array(shapes.size + 1), 1), byShape, byEnding, byKey];
  };
  return {
    lexicon: gatherLexicon(counts),
    shares: shares.map((count) => count / total),
    next: side(wordsBefore, codesBefore, codes),
    previous: side(words, codes, codesBefore),
    pairs: tabulate(
      [gather(keyOfWord, words), gather(keyOfWord, wordsBefore), codes, codesBefore],
      [counts.keys.length, counts.keys.length, codeCount, codeCount],
      counts.counts,
    ),
    shapes,
    endings,
  };
}

/** [LEVELS] The word's group at each level, or -1 where nothing is known of it. */
export function groupsOf({ shapes, endings }: Statistics, key: string, id: number, casing: number): number[] {
  const [shape, ending] = classHashes(key, casing);
  return [0, shapes.get(shape) ?? -1, endings.get(ending) ?? -1, id];
}

function classHashes(key: string, casing: number): [number, number] {
  const shape = mix(mix(HASH_SEED, shapeOf(key)), casing);
  return [shape, hashText(shape, key, Math.max(0, key.length - END))];
}

/** Numbers start at 1: group 0 is the sentence boundary's. */
function numbered(numbers: Map<number, number>, hash: number): number {
  let number = numbers.get(hash);
  if (number === undefined) numbers.set(hash, (number = numbers.size + 1));
  return number;
}
