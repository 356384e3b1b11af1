import fc from "fast-check";

/**
 * A made-up language that a bigram cannot learn. `zo` is X or Y by the particle two words before it, and the last word
 * is N or V by its vector alone.
 */
export function farLanguage(sentences, seed) {
  const parts = fc.tuple(fc.boolean(), fc.constantFrom("mi", "lu", "se"), fc.nat(WORDS - 1));
  return fc.sample(fc.noBias(parts), { seed, numRuns: sentences }).map(([isX, filler, word]) => ({
    forms: [isX ? "ka" : "po", filler, "zo", "en", wordAt(word)],
    tags: ["P", "F", isX ? "X" : "Y", "E", isNoun(word) ? "N" : "V"],
  }));
}

const WORDS = 1000;
export const wordAt = (number) => `w${number.toString(36)}`;
export const isNoun = (number) => NOUNS[number];
const NOUNS = fc.sample(fc.noBias(fc.boolean()), { seed: 7, numRuns: WORDS });

/** As GloVe writes them: one dimension tells a noun, and the others are noise. */
export function farVectors(dimensions = 4) {
  const noise = fc.sample(fc.noBias(fc.integer({ min: -50, max: 50 })), {
    seed: 8,
    numRuns: WORDS * dimensions,
  });
  return NOUNS.map((noun, word) => {
    const values = noise.slice(word * dimensions, (word + 1) * dimensions).map((value) => value / 100);
    return `${wordAt(word)} ${values.with(1, noun ? 1 : -1).join(" ")}\n`;
  }).join("");
}
