import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { countExamples, mergeCounts, Tally } from "../../server/src/model/counts/counts.js";
import { decodeModel, encodeModel } from "../../server/src/model/file/model-file.js";
import { minimise } from "../../server/src/model/train/minimise.js";
import { adapt, emptyModel } from "../../server/src/model/train/adapt.js";
import { train } from "../../server/src/model/train/train.js";
import { TrainedModel } from "../../server/src/model/trained.js";
import { DEFAULT_SMOOTHING } from "../../server/src/model/weights/smoothing.js";
import { decode } from "../../server/src/tagger/decode.js";
import { evaluate } from "../../server/src/tagger/evaluate.js";

function example(line) {
  const words = line.split(" ").map((word) => word.split("/"));
  return { forms: words.map(([form]) => form), tags: words.map(([, tag]) => tag) };
}

function tags(data, line) {
  return decode(new TrainedModel(data), { forms: line.split(" "), tags: [] }).best({
    loss: "sequence",
    lambda: 1,
  }).tags;
}

const accuracy = (data, gold) =>
  evaluate(new TrainedModel(data), gold, { loss: "sequence", lambda: 1 }).accuracy;
const isSame = (a, b) => Buffer.from(encodeModel(a)).equals(encodeModel(b));

/** A made-up language in Cyrillic: an ending tells a word's tag, and only context tells the tag of `да`. */
function language(sentences, seed) {
  const stem = fc.string({ unit: fc.constantFrom(..."бвгдеклмнопр"), minLength: 3, maxLength: 5 });
  const sentence = fc
    .tuple(stem, stem, stem, fc.boolean())
    .map(([a, b, c, isShort]) =>
      example(isShort ? `да/D ${a}ус/N ${b}ит/V да/P` : `${c}ый/A ${a}ус/N ${b}ит/V да/D ${c}ус/N`),
    );
  return fc.sample(fc.noBias(sentence), { seed, numRuns: sentences });
}

describe("train", () => {
  const [corpus, unseen] = [language(200, 1), language(100, 2)];

  test("tunes its smoothing, reports progress and held-out accuracy, and is reproducible", () => {
    const shares = [];
    const { data, heldOutAccuracy } = train(corpus, { onProgress: (share) => shares.push(share) });
    expect(data.smoothing).not.toEqual(DEFAULT_SMOOTHING);
    expect([heldOutAccuracy, accuracy(data, unseen)]).toEqual([1, 1]);
    expect([shares, shares.at(-1)]).toEqual([shares.toSorted((a, b) => a - b), 1]);
    expect(isSame(data, train(structuredClone(corpus)).data)).toBe(true);
  });

  test("learns from text in which no two neighbours are both tagged", () => {
    const partly = corpus.map(({ forms, tags }, line) => ({
      forms,
      tags: tags.map((tag, token) => ((line + token) % 2 ? tag : undefined)),
    }));
    const { data, tokens } = train(partly);
    expect(tokens).toBe(partly.flatMap(({ tags }) => tags.filter(Boolean)).length);
    expect(tags(data, "жжжый жжжус жжжит")).toEqual(["A", "N", "V"]);
  });

  test("tunes on a corpus without sentence breaks", () => {
    const { data, heldOutAccuracy } = train([
      { forms: corpus.flatMap(({ forms }) => forms), tags: corpus.flatMap(({ tags }) => tags) },
    ]);
    expect(Math.min(heldOutAccuracy, accuracy(data, unseen))).toBeGreaterThan(0.9);
  });

  test("handles hundreds of tags", () => {
    const word = (number) => `w${number % 200}/T${number % 200}`;
    const many = Array.from({ length: 200 }, (_, line) =>
      example([line, line + 7, 3 * line].map(word).join(" ")),
    );
    const { data } = train(many);
    expect([data.counts.tags.length, accuracy(data, many), tags(data, "w5 unseen").length]).toEqual([
      200, 1, 2,
    ]);
  });

  test("refuses a corpus with no tags, too many tags or a tag with a space", () => {
    expect(() => train([example("no tags here")])).toThrow("no tagged token");
    expect(() => train(Array.from({ length: 4097 }, (_, tag) => example(`w/T${tag}`)))).toThrow(
      "more than 4,096 tags",
    );
    expect(() => train([{ forms: ["w"], tags: ["A B"] }])).toThrow("a tag has no spaces");
  });
});

test("minimise finds the bias of a coin", () => {
  const tosses = Array.from({ length: 10_000 }, (_, toss) => (toss % 10 < 7 ? 1 : -1));
  const [logOdds] = minimise(
    1,
    ([value]) => tosses.map((side) => Math.log1p(Math.exp(-side * value))),
    () => {},
  );
  expect(logOdds).toBeCloseTo(Math.log(7 / 3), 1);
});

test("counting a sentence in parts gives the counts of the whole", () => {
  const whole = example("Go/V ./P Then/A we saw/V Ann/N ./P Bo left/V");
  const canonical = (counts) => mergeCounts(["A", "N", "P", "V"], [counts]);
  for (let cut = 0; cut <= whole.forms.length; cut++) {
    const tally = new Tally();
    tally.add(whole, cut);
    tally.add(whole, 0, cut);
    expect(canonical(tally.snapshot())).toEqual(canonical(countExamples([whole])));
  }
});

describe("adapt", () => {
  const english = decodeModel(readFileSync("models/en-upos.tagsure")).data;
  const taught = (base, ...lines) => adapt(base, [], [countExamples(lines.map(example))]);

  test.each(["NOUN", "PROPN", "ADJ", "ADV", "VERB", "INTJ"])(
    "an unseen word that is confirmed once as %s keeps that tag elsewhere",
    (tag) => {
      const data = taught(english, `It was very zorbly/${tag} there .`);
      expect([tags(data, "The sky looked zorbly .")[3], tags(data, "Zorbly , he said .")[0]]).toEqual([
        tag,
        tag,
      ]);
    },
  );

  test("one odd tag does not overturn a common word", () => {
    expect(tags(taught(english, "I saw the/VERB dog"), "Open the door")[1]).toBe("DET");
  });

  test("depends only on its lessons: not on their order, their files or what was undone", () => {
    const base = train(language(20, 3)).data;
    const lessons = [...language(6, 4), example("новый/X да слово/N")];
    const expected = adapt(base, ["X"], [countExamples(lessons)]);
    expect(isSame(expected, adapt(base, ["X"], []))).toBe(false);
    const property = fc.property(
      fc.shuffledSubarray(lessons, { minLength: lessons.length }),
      fc.nat(lessons.length),
      (order, cut) => {
        const tally = new Tally();
        const mistake = tally.add(example("ошибка/V да/Z"));
        for (const lesson of order.slice(0, cut)) tally.add(lesson);
        tally.remove(mistake);
        expect(adapt(base, ["X"], [countExamples(order.slice(cut)), tally.snapshot()])).toEqual(expected);
      },
    );
    fc.assert(property, { seed: 5, numRuns: 20 });
  });

  test("with every lesson undone, the model is the base model", () => {
    const tally = new Tally();
    tally.remove(tally.add(example("a zorbly/ADJ day")));
    expect(isSame(adapt(english, [], [tally.snapshot()]), english)).toBe(true);
  });

  test("a tag can be added to a trained model and taught", () => {
    const data = adapt(train(language(20, 3)).data, ["NEW"], [countExamples([example("да/D ура/NEW")])]);
    expect(tags(data, "да ура")).toEqual(["D", "NEW"]);
  });

  test("an empty model of 4,096 tags weighs only a few of them at each token", () => {
    const empty = emptyModel(Array.from({ length: 4096 }, (_, tag) => `T${tag}`));
    expect(tags(empty, "a b c d e f g h i j k l")).toEqual(Array(12).fill("T0"));
  });

  test("an empty model tags at once, and is useful after a few sentences", () => {
    const empty = emptyModel(["A", "D", "N", "P", "V"]);
    expect(tags(empty, "да да")).toEqual(["A", "A"]);
    expect(accuracy(adapt(empty, [], [countExamples(language(5, 6))]), language(50, 7))).toBeGreaterThan(
      0.95,
    );
  });
});
