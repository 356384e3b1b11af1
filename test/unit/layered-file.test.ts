import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { describeTag, jointOf } from "../../server/src/corpus/layers.js";
import { tokenize } from "../../server/src/corpus/prose/tokenize.js";
import { InputError } from "../../server/src/errors.js";
import { decodeModel, encodeModel } from "../../server/src/model/file/model-file.js";
import { splitterIn } from "../../server/src/services/tokenize.js";
import { decode } from "../../server/src/tagger/decode.js";
import { toyModel } from "../support/layers.js";

/** Trained with `--layers all` on 36 sentences like "Les chats ferment la maison du jardin." It is never rebuilt. */
const FIXTURE = readFileSync("test/fixtures/model-v2-layers.tagsure");
const SIGNATURE = Buffer.from("tagsure-model 2\n");
const FORMS = "Les tables chantent de le garde porte ferme .".split(" ");
const SEQUENCE = { loss: "sequence", lambda: 1 } as const;

test("a model with layers comes back from its file unchanged", () => {
  const file = Buffer.from(encodeModel(toyModel.data));
  expect(file.subarray(0, SIGNATURE.length)).toEqual(SIGNATURE);
  expect(decodeModel(file).data).toEqual(toyModel.data);
});

test("a version 2 file gives the analyses, posteriors and words that it gave when it was made", () => {
  const model = decodeModel(FIXTURE);
  const { tags, posteriors } = decode(model, { forms: FORMS, tags: [] }).best(SEQUENCE);
  expect(tags.map((tag, token) => `${describeTag(tag)} ${posteriors[token].toFixed(3)}`))
    .toMatchInlineSnapshot(`
    [
      "DET D Number=Plur le 1.000",
      "NOUN N Gender=Fem|Number=Plur table 0.634",
      "VERB V Number=Plur chanter 0.632",
      "ADP P _ de 1.000",
      "DET D Gender=Masc|Number=Sing le 1.000",
      "NOUN N Gender=Fem|Number=Sing garde 0.456",
      "VERB V Number=Sing porter 0.983",
      "NOUN N Gender=Fem|Number=Sing ferme 0.995",
      "PUNCT F _ . 1.000",
    ]
  `);
  expect(tokenize("Le chat du port dort. La route monte.", splitterIn(model))).toEqual([
    ["Le", "chat", "de", "le", "port", "dort", "."],
    ["La", "route", "monte", "."],
  ]);
});

test("with bytes changed behind a sound checksum, it is refused or gives a working model", () => {
  const body = gunzipSync(FIXTURE.subarray(SIGNATURE.length));
  // The weights that follow the section's counts may hold any bytes.
  const start = body.indexOf('{"layers"');
  const end = body.indexOf("\n", start);
  const size = end - start + 20 * JSON.parse(body.toString("utf8", start, end)).rows;
  const changes = fc.tuple(fc.nat(size), fc.oneof(fc.nat(255), fc.nat(8), fc.integer({ min: 48, max: 122 })));
  const accepted = fc.sample(fc.noBias(changes), { seed: 1, numRuns: 200 }).filter(([index, byte]) => {
    const copy = Buffer.from(body);
    copy[start + index] = byte;
    let model;
    try {
      model = decodeModel(Buffer.concat([SIGNATURE, gzipSync(copy)]));
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
    const tags = [undefined, jointOf(["NOUN", "", "", ""])];
    const { posteriors } = decode(model, { forms: FORMS, tags }).best(SEQUENCE);
    expect(posteriors.filter((value) => !(value > 0 && value <= 1 + 1e-9))).toEqual([]);
    return true;
  });
  expect([accepted.length > 10, accepted.length < 190]).toEqual([true, true]);
});
