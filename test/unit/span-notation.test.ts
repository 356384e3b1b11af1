import fc from "fast-check";
import { expect, test } from "vitest";
import { markingIn, resized, spellMarking } from "../../server/src/corpus/marking.js";
import { SpanNotation } from "../../server/src/corpus/span-notation.js";
import { slipsIn, spansOf } from "../../server/src/corpus/spans.js";

const LENGTH = 6;
const TAGS = ["O", ...["A", "Z"].flatMap((type) => [..."BIES"].map((role) => `${role}-${type}`))];
const token = fc.nat(LENGTH - 1);
const marking = fc.tuple(token, token, token, token, fc.constantFrom("A", "Z", "O")).map((drawn) => {
  const [from, first, last, to] = drawn.slice(0, 4).sort();
  return { from, first, last, to, type: drawn[4] };
});

test.each(["iob1", "iob2", "ioe1", "ioe2", "bioes"])(
  "in %s, any run of markings leaves just the spans that were meant, well formed",
  (scheme) => {
    const notation = new SpanNotation(TAGS, scheme);
    fc.assert(
      fc.property(fc.array(marking, { maxLength: 6 }), (markings) => {
        const tags = Array(LENGTH).fill("O");
        let spans = [];
        for (const { from, first, last, to, type } of markings) {
          for (const [at, tag] of notation.changes({ from, first, last, to, type }, (at) => tags[at]))
            tags[at] = tag;
          spans = [
            ...spans.map((span) => ({ ...span, last: Math.min(span.last, from - 1) })),
            ...(type === "O" ? [] : [{ first, last, type }]),
            ...spans.map((span) => ({ ...span, first: Math.max(span.first, to + 1) })),
          ].filter((span) => span.first <= span.last);
          expect([spansOf(tags), slipsIn(tags, scheme)]).toEqual([spans, []]);
        }
      }),
      { seed: 1, numRuns: 300 },
    );
  },
);

test("tags keep the tagset's spelling, even those that it lacks", () => {
  const written = (tags, scheme) => [
    ...new SpanNotation(tags, scheme)
      .changes({ type: "PER", first: 0, last: 2, from: 0, to: 3 }, () => undefined)
      .values(),
  ];
  expect(written(["O", "B-PER", "I-PER", "L-PER", "U-PER"], "bioes")).toEqual([
    "B-PER",
    "I-PER",
    "L-PER",
    "O",
  ]);
  expect(written(["o", "PER_B", "LOC_B", "LOC_I"], "iob2")).toEqual(["PER_B", "PER_I", "PER_I", "o"]);
});

test("a marking survives its spelling, and no tag is taken for one", () => {
  const shrunk = resized({ type: "", first: -2, last: 0 }, "end", -1);
  expect(markingIn(spellMarking(shrunk))).toEqual({ type: "", first: -2, last: -1, from: -2, to: 0 });
  expect(resized({ type: "A", first: 0, last: 0 }, "start", 1)).toBeUndefined();
  expect(["B-PER", "NUM\t\t\t1 2 3 4 5", undefined].map(markingIn)).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});
