// The engine's source runs as JavaScript and as WebAssembly. These hold the two to one result.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { CompiledTagger } from "../../server/src/model/compiled.js";
import { countExamples } from "../../server/src/model/counts/counts.js";
import { decodeModel } from "../../server/src/model/file/model-file.js";
import { adapt } from "../../server/src/model/train/adapt.js";
import { fromCounts } from "../../server/src/model/train/train.js";
import { TrainedModel } from "../../server/src/model/trained.js";
import { decode } from "../../server/src/tagger/decode.js";

const code = new WebAssembly.Module(readFileSync("dist/engine.wasm"));
const load = (path) => decodeModel(readFileSync(`${path}.tagsure`));
const english = load("models/en-upos");
const tagsOf = (model, forms) => decode(model, { forms, tags: [] }).best({ loss: "sequence" }).tags;

const ODD = [
  " ",
  "",
  "-LRB-",
  "``",
  "&amp;",
  "don’t",
  "İz",
  "e\u0301",
  "co\xadop",
  "猫",
  "кот",
  "🦉",
  "\ud83e",
  "?!",
];

/** Words in no order, where many a tag is a close call: the model's own, in each casing, and changed into new ones. */
function sentencesOf({ data }, count, seed = 1) {
  const key = fc.constantFrom(...data.counts.keys.slice(1));
  const form = fc.oneof(
    { arbitrary: key, weight: 4 },
    key.map((word) => word[0].toUpperCase() + word.slice(1)),
    key.map((word) => word.toUpperCase()),
    fc
      .tuple(key, fc.constantFrom("", "-"), fc.oneof(key, fc.string({ maxLength: 2 })))
      .map((parts) => parts.join("")),
    fc.constantFrom(...ODD, ".", "the", "that"),
  );
  return fc.sample(fc.noBias(fc.array(form, { minLength: 1, maxLength: 20 })), { seed, numRuns: count });
}

/** Sentences whose words have these tags by their first letters, or where `gaps` allows none. */
const examplesWith = (tags, gaps = false) =>
  sentencesOf(english, 600, 2).map((forms) => ({
    forms,
    tags: forms.map((form, token) =>
      gaps && token % 3 === 0
        ? undefined
        : tags[((form.codePointAt(0) ?? 0) + form.length * 7) % tags.length],
    ),
  }));
const counted = (examples) => new TrainedModel(fromCounts(countExamples(examples)));
const asSpans = ({ forms, tags }) => ({
  forms,
  tags: tags.map((tag, token) => (tag === "O" ? tag : `${tags[token - 1] === tag ? "I" : "B"}-${tag}`)),
});

test.each(
  Object.entries({
    "the English model": () => english,
    "one of 49 tags": () => load("models/en-xpos"),
    "one of the first format": () => load("test/fixtures/model-v1"),
    "one with partly tagged lessons and a new tag": () =>
      new TrainedModel(
        adapt(english.data, ["NEW"], [countExamples(examplesWith(["NOUN", "NEW", "VERB"], true))]),
      ),
    "one of spans": () => counted(examplesWith(["O", "O", "PER", "LOC"]).map(asSpans)),
    "one of more tags than a word may have candidates": () =>
      counted(examplesWith(Array.from({ length: 100 }, (_, tag) => `T${tag}`))),
  }),
)("the compiled engine gives the tags of `decode` under %s", (_, make) => {
  const model = make();
  const tagger = new CompiledTagger(code, model);
  const sentences = sentencesOf(model, 1000);
  expect(sentences.map((forms) => tagger.tag(forms))).toEqual(sentences.map((forms) => tagsOf(model, forms)));
});

test("it gives the same once its edges, and then its words, have filled their caches", () => {
  const started = vi.spyOn(CompiledTagger.prototype, "start");
  const tagger = new CompiledTagger(code, english);
  const sentences = sentencesOf(english, 50);
  const expected = sentences.map((forms) => tagsOf(english, forms));
  const { keys } = english.data.counts;
  const floods = [
    (line, token) => keys[1 + ((token * (2 * line + 1)) % 1024) * 16],
    (line, token) => (1024 * line + token).toString(36),
  ];
  const starts = floods.map((formAt, flood) => {
    for (let line = 0; line < [300, 100][flood]; line++) {
      tagger.tag(Array.from({ length: 1024 }, (_, token) => formAt(line, token)));
      expect(sentences.map((forms) => tagger.tag(forms))).toEqual(expected);
    }
    return started.mock.calls.length;
  });
  expect(starts[0]).toBe(1);
  expect(starts[1]).toBeGreaterThan(1);
});

test("it leaves a sentence that is too long for its buffers to JavaScript", () => {
  const tagger = new CompiledTagger(code, english);
  for (const forms of [Array(70_000).fill(""), ["a".repeat(70_000)]])
    expect(tagger.tag(forms)).toBeUndefined();
  expect(tagger.tagLine("a ".repeat(35_000), "/")).toBeUndefined();
  expect(tagger.tag(Array(20_000).fill("of"))).toEqual(tagsOf(english, Array(20_000).fill("of")));
});
