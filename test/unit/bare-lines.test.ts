import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { recogniseFormat } from "../../server/src/corpus/recognise.js";
import { CompiledTagger } from "../../server/src/model/compiled.js";
import { decodeModel } from "../../server/src/model/file/model-file.js";
import { tagsetOfModel } from "../../server/src/model/tagset.js";
import { tagBatch } from "../../server/src/services/tag-batch.js";

const model = decodeModel(readFileSync("models/en-upos.tagsure"));

const WORDS =
  String.raw`The the owl can that fish flies US . , " 3 café 猫 🦉 # - and/or and\/or a\ owl/NOUN owl_NOUN
  radio/TV x|VERB a_b a|b /VERB <s> </p> <3 owl/NUON -DOCSTART- \/ \/\/ a\/B a\\/b a\_b x\/NOUN \ ${"\ud83e"}`.split(
    /\s+/,
  );
const GAPS = [" ", " ", " ", "  ", "\t", "\u00a0", "\u3000", "\ufeff", "\n", "\n", "\r\n", "\r", "\n\n"];

function outcome(text, options, retag) {
  const format = recogniseFormat("The owl flies .\n", "a.tok", options, tagsetOfModel(model));
  const choice = { model, isLesson: false };
  try {
    const job = { output: "same", loss: "sequence", retag };
    const { content, ...rest } = tagBatch(choice, { file: "a.tok", line: 1, text, format }, job);
    return { text: Buffer.from(content).toString(), ...rest };
  } catch (error) {
    return error.message;
  }
}

test("a line that is tagged straight from its text gets what its tokens would", () => {
  const tagLine = vi.spyOn(CompiledTagger.prototype, "tagLine");
  const makeRoom = vi.spyOn(CompiledTagger.prototype, "makeRoom");
  const texts = fc
    .array(fc.tuple(fc.constantFrom(...GAPS), fc.constantFrom(...WORDS.slice(0, 16), ...WORDS)), {
      maxLength: 20,
    })
    .map((parts) => parts.flat().join(""));
  const options = fc.constantFrom(
    {},
    { separator: "_" },
    { separator: "|" },
    { separator: "§" },
    { separator: "o" },
    { separator: "\\" },
    { comment: "#" },
  );
  fc.assert(
    fc.property(texts, options, fc.boolean(), (...given) => {
      const quick = outcome(...given);
      makeRoom.mockReturnValue(false);
      expect(quick).toEqual(outcome(...given));
      makeRoom.mockReset();
    }),
    { seed: 16, numRuns: 2000 },
  );
  expect(tagLine.mock.results.filter(({ value }) => value).length).toBeGreaterThan(500);
});
