import fc from "fast-check";
import { expect, test } from "vitest";
import { align, sentenceKey } from "../../server/src/corpus/align.js";

/** Each letter is a sentence. */
const partners = (own, other) => [...align([...own], [...other])];

test.each([
  ["in order", "abc", "abc", [0, 1, 2]],
  ["with one missing and one added", "abc", "xac", [1, -1, 2]],
  ["in another order", "abc", "cab", [1, 2, 0]],
  ["repeated alike", "rrarr", "rrarr", [0, 1, 2, 3, 4]],
  ["repeated, by their neighbours", "arbrc", "abrc", [0, -1, 1, 2, 3]],
  ["repeated, and not where that leaves a doubt", "arrb", "arb", [0, -1, -1, 2]],
  ["repeated, in documents that changed places", "arbcrd", "crdarb", [3, 4, 5, 0, 1, 2]],
])("sentences are paired %s", (_, own, other, expected) => {
  expect(partners(own, other)).toEqual(expected);
});

test("when one side lacks some sentences, each of the others is paired with itself or with nothing", () => {
  const sentence = fc.record({ key: fc.constantFrom(..."rrrrssabcdefgh"), isKept: fc.boolean() });
  fc.assert(
    fc.property(fc.array(sentence, { maxLength: 30 }), (all) => {
      const kept = all.filter(({ isKept }) => isKept);
      const keys = all.map(({ key }) => key);
      const found = align(
        keys,
        kept.map(({ key }) => key),
      );
      all.forEach((each, index) => {
        if (found[index] >= 0) expect(kept[found[index]]).toBe(each);
        else if (each.isKept) expect(keys.filter((key) => key === each.key).length).toBeGreaterThan(1);
      });
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("a sentence is known by its tokens, however a layout spells them", () => {
  expect(sentenceKey(["cafe\u0301", "thư viện"])).toBe(sentenceKey(["café", "thư_viện"]));
  expect(sentenceKey(["do", "n't"])).not.toBe(sentenceKey(["don't"]));
});
