import { pairHash } from "./weights.js";
import type { Word } from "./words.js";

/** A word that was seen less often than this has no weights of its own: its counts and its endings speak for it. */
const COMMON = 3;
/** A word that was seen this often, such as an auxiliary, is looked for by name from further off. */
const FREQUENT = 30;
/** How far off a token looks for a class. */
const REACH = 6;
const [OUTSIDE, RARE] = [1, 2];

/**
 * The hashes of what surrounds a token. They depend on the forms alone, so writing a tag changes none of them.
 * Model files hold weights for these, so a change to them is a change of the file format.
 */
export function contextOf(words: readonly Word[], token: number): number[] {
  const at = (offset: number): Word | undefined =>
    token + offset >= 0 && token + offset < words.length ? words[token + offset] : undefined;
  const [second, before, word, after, secondAfter] = [at(-2), at(-1), words[token], at(1), at(2)];
  const own = nameOf(word);
  const hashes = [
    0,
    own,
    word.shape,
    word.endings[1],
    word.endings[2],
    nameOf(before),
    nameOf(after),
    nameOf(second),
    nameOf(secondAfter),
    before?.endings[1] ?? OUTSIDE,
    after?.endings[1] ?? OUTSIDE,
    pairHash(nameOf(before), own),
    pairHash(own, nameOf(after)),
    pairHash(classOf(second), classOf(before)),
    pairHash(classOf(after), classOf(secondAfter)),
    pairHash(own, pairHash(classOf(before), classOf(after))),
    pairHash(pairHash(before?.shape ?? OUTSIDE, word.shape), after?.shape ?? OUTSIDE),
    second?.usual?.hash ?? OUTSIDE,
    secondAfter?.usual?.hash ?? OUTSIDE,
    pairHash(own, pairHash(nameOf(after), nameOf(secondAfter))),
    pairHash(word.endings[0], before?.usual?.hash ?? OUTSIDE),
    pairHash(word.endings[0], after?.usual?.hash ?? OUTSIDE),
  ].map(slotOf);
  // The nearest word of each class on the left, such as the subject or the preposition that a token agrees with.
  const classes: number[] = [];
  for (let offset = -1; offset >= -REACH; offset--) {
    const { usual, count = 0, hash = 0 } = at(offset) ?? {};
    if (!usual || classes.includes(usual.group)) continue;
    classes.push(usual.group);
    if (offset < -1) hashes.push(slotOf(usual.hash, -1));
    if (count >= FREQUENT) hashes.push(slotOf(hash, -2));
  }
  return hashes;
}

function nameOf(word: Word | undefined): number {
  return word ? (word.count >= COMMON ? word.hash : pairHash(RARE, word.endings[1])) : OUTSIDE;
}

function classOf(word: Word | undefined): number {
  return word ? (word.usual?.groupHash ?? word.shape) : OUTSIDE;
}

/** A small integer, which an array holds unboxed. */
function slotOf(hash: number, kind: number): number {
  return pairHash(hash, kind) >> 2;
}
