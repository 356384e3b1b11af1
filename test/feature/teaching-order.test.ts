import { expect, test } from "vitest";
import { PassedWords } from "../../client/src/commands/passed-words.js";
import { find } from "../../server/src/features/navigation.js";
import { emptyModel } from "../../server/src/model/train/adapt.js";
import { TrainedModel } from "../../server/src/model/trained.js";
import { editor, finish, fourPaths, trainedOn } from "../support/editor.js";

const TEXT = "$0one two , three ,\nThree , two three ,\n";
const empty = new TrainedModel(emptyModel(["NOUN", "VERB", "PUNCT"]));

function next(text, passed = [], options = {}) {
  const { analysis, cursor } = editor(text, { model: empty, ...options });
  return finish(find(analysis, cursor, { target: "next", passed }, true));
}

test("the next token is of the word with the most doubt, in any casing", () => {
  expect(next(TEXT).form.toLowerCase()).toBe("three");
  expect(next(TEXT.replaceAll("three", "three/NOUN")).form).toBe("two");
  expect(next("one/NOUN , ,")).toBeNull();
});

test("a word that the model has seen counts for less", () => {
  const model = trainedOn("old/A", "old/B");
  expect(next("old\nold\nold\nnew\nnew", [], { model }).form).toBe("new");
  expect(next("old\nold\nold\nnew\nnew").form).toBe("old");
});

test("it is the word's token of median doubt", () => {
  const text = "x x\nx/O x\nx/O x\nx/O x\nx/O x\nx/O x\nx x";
  const { analysis, cursor } = editor(text, { model: fourPaths });
  expect(finish(find(analysis, cursor, { target: "leastSure" })).range.start.line).toBe(0);
  expect(next(text, [], { model: fourPaths }).range.start.character).toBe(4);
});

test("skipping visits each word, and then starts again", () => {
  const passed = new PassedWords();
  const visited = Array.from({ length: 5 }, () => {
    const { form } = next(TEXT, passed.forms);
    passed.visit(form);
    return form.toLowerCase();
  });
  expect(visited).toEqual(["three", "two", "one", "three", "two"]);
  expect(next(TEXT, ["Three", "two", "one", "three"]).form).toBe("two");
});

test("a decided word rests for some decisions, and a skipped one for good", () => {
  const passed = new PassedWords();
  passed.visit("two");
  passed.visit("three");
  passed.decide("span of three");
  expect(next(TEXT, passed.forms).form).toBe("one");
  for (let other = 0; other < 10; other++) passed.decide(`word${other}`);
  expect(passed.forms).toContain("two");
  expect(next(TEXT, passed.forms).form.toLowerCase()).toBe("three");
});

test("a long file is judged by a sample, which moves on as its doubts are settled", () => {
  const tail = `${"late ".repeat(100)}\n`.repeat(400);
  expect(next(`${"early , ".repeat(50)}\n`.repeat(300) + tail).form).toBe("early");
  expect(next(`${"early/NOUN , ".repeat(50)}\n`.repeat(300) + tail).form).toBe("late");
});

test("a blind annotator goes on in reading order", () => {
  expect(next(TEXT, [], { blind: true }).form).toBe("two");
});
