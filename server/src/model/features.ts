import { FIRST_TAG } from "./counts.js";
import { idOf, type Lexicon, rankOf, totalOf } from "./lexicon.js";
import { CASINGS, HASH_SEED, hashText, mix, shapeOf } from "./words.js";

/** What a word's spelling and its relatives in the lexicon say of its tag. Nothing here knows any language. */
export interface Features {
  /** Each has its own weight for each tag. */
  hashes: number[];
  /** Triples of slot, tag and value: the tag gains value times the slot's weight, which all tags share. */
  votes: number[];
}

const Slot = { Casing: 0, Stem: CASINGS * CASINGS * 2, Head: 36, Sibling: 40, FirstPart: 44, LastPart: 45 };
export const SLOTS = 46;

/** The word's own counts are left out, so a word in the lexicon looks as it would if it were new. */
export function featuresOf(lexicon: Lexicon, key: string, id: number, casing: number): Features {
  const { length } = key;
  const { first, columns, counts } = lexicon.table;
  const hashes: number[] = [];
  const votes: number[] = [];
  const kind = (number: number): number => mix(HASH_SEED, number);

  /** Lets the words `from` .. `to` - 1 vote for their tags, and returns the code with the largest count. */
  const vote = (slot: number, from: number, to: number): number => {
    let total = 0;
    let top = first[from];
    for (let row = top; row < first[to]; row++) total += counts[row];
    for (let row = top; row < first[to]; row++) {
      votes.push(slot, columns[1][row] - FIRST_TAG, counts[row] / (total + 0.5));
      if (counts[row] > counts[top]) top = row;
    }
    return columns[1][top];
  };
  const relative = (slot: number, other: number): number =>
    vote(slot, other * CASINGS, (other + 1) * CASINGS);
  const known = (start: number, end: number): number => {
    const other = idOf(lexicon, key, start, end);
    return totalOf(lexicon, other) > 0 ? other : 0;
  };

  const cased = mix(kind(1), casing);
  hashes.push(
    kind(0),
    cased,
    mix(mix(kind(2), shapeOf(key)), casing),
    mix(mix(kind(3), Math.min(length, 12)), casing),
  );
  for (let size = 1; size <= Math.min(5, length); size++) {
    hashes.push(hashText(kind(4), key, length - size));
    if (size <= 3) hashes.push(hashText(cased, key, length - size));
    if (size <= 4) hashes.push(hashText(kind(5), key, 0, size));
  }

  let casings = 0;
  for (let other = 0; other < CASINGS && id >= 0; other++) {
    const word = id * CASINGS + other;
    if (other === casing || first[word] === first[word + 1]) continue;
    const isCommon =
      first[word + 1] - first[word] > 2 || counts[first[word]] + counts[first[word + 1] - 1] > 6;
    const top = vote(Slot.Casing + (casing * CASINGS + other) * 2 + Number(isCommon), word, word + 1);
    hashes.push(mix(mix(mix(kind(6), casing), other), top));
    casings |= 1 << other;
  }
  hashes.push(mix(mix(kind(7), casing), casings));

  for (let cut = 1; cut <= 4 && length - cut >= 3; cut++) {
    const stem = known(0, length - cut);
    if (stem) hashes.push(hashText(mix(kind(8), relative(Slot.Stem + cut - 1, stem)), key, length - cut));
  }
  for (let cut = 1; cut <= Math.min(12, length - 4); cut++) {
    const head = known(cut, length);
    if (!head) continue;
    hashes.push(mix(kind(9), relative(Slot.Head + Math.min(3, length - cut - 4), head)));
    break;
  }

  // Neighbours in the sorted lexicon are often other inflections of one stem.
  const rank = id >= 0 ? id : rankOf(lexicon, key);
  for (const offset of [-2, -1, 1, 2]) {
    const other = rank + offset - (id < 0 && offset > 0 ? 1 : 0);
    if (other < 1 || other >= lexicon.keys.length || totalOf(lexicon, other) === 0) continue;
    const sibling = lexicon.keys[other];
    let shared = 0;
    while (shared < length && key.charCodeAt(shared) === sibling.charCodeAt(shared)) shared++;
    if (shared < 3 || length - shared > 4 || sibling.length - shared > 4) continue;
    const top = relative(Slot.Sibling + Math.min(3, shared - 3), other);
    hashes.push(hashText(hashText(mix(kind(10), top), key, shared), sibling, shared));
    if (shared > 3) hashes.push(mix(mix(kind(11), top), casing));
  }

  const firstGap = key.search(/[-_ ]/);
  if (firstGap > 0) {
    const lastGap = Math.max(key.lastIndexOf("-"), key.lastIndexOf("_"), key.lastIndexOf(" "));
    const [opening, closing] = [known(0, firstGap), known(lastGap + 1, length)];
    const tops = [opening && relative(Slot.FirstPart, opening), closing && relative(Slot.LastPart, closing)];
    hashes.push(hashText(kind(12), key, 0, firstGap), hashText(kind(13), key, lastGap + 1));
    hashes.push(mix(kind(14), tops[0]), mix(kind(15), tops[1]), mix(mix(kind(16), tops[0]), tops[1]));
  }
  return { hashes, votes };
}
