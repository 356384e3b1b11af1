import { expect, test } from "vitest";
import { find } from "../../server/src/features/navigation.js";
import { occurrences } from "../../server/src/features/proposals.js";
import { Review } from "../../server/src/services/review-list.js";
import { conllu, editor, finish, fourPaths } from "../support/editor.js";
import { at, span } from "../support/lsp.mjs";

/** Where the search lands, as `line:character`. */
function jump(text, search, options = {}) {
  const { analysis, cursor } = editor(text, { model: fourPaths, ...options });
  const start = finish(find(analysis, cursor, search))?.range.start;
  return start && `${start.line}:${start.character}`;
}

test("next and previous go from doubt to doubt, and around the ends", () => {
  expect(jump("x$0 x\nx/O x", { target: "next" })).toBe("0:2");
  expect(jump("x x$0\nx/O x", { target: "next" })).toBe("1:4");
  expect(jump("x x\nx/O $0x", { target: "next" })).toBe("0:0");
  expect(jump("x x\nx/O $0x", { target: "previous" })).toBe("0:2");
  expect(jump("x$0 x\nx/O x", { target: "previous" })).toBe("1:4");
  expect(jump("x/O $0x", { target: "next" })).toBe("0:4");
  expect(jump("x/O x/O", { target: "next" })).toBeUndefined();
});

test("the least sure token is found beyond the 500 diagnostics, and can be skipped", () => {
  const text = `${"x/O x\n".repeat(3000)}x x\n`;
  expect(jump(text, { target: "leastSure" })).toMatch(/^3000:/);
  expect(jump(text, { target: "leastSure", above: 0.41 })).toBe("0:4");
  expect(jump(text, { target: "leastSure", above: 0.5 })).toBeUndefined();
});

test("next disagreement passes over doubts on which the losses agree", () => {
  expect(jump("$0x/O x\nx/O x\nx x", { target: "disagreement" })).toBe("2:0");
  expect(jump("$0x/O x\nx/O x", { target: "disagreement" })).toBeUndefined();
});

test("accepting writes the suggestion of a token, a sentence, a selection or the file", () => {
  const { act } = editor("We swim .\nThey $0ran .\n");
  expect(act({ kind: "acceptToken" }).text).toBe("We swim .\nThey ran/VERB .\n");
  expect(act({ kind: "acceptSentence" }).text).toBe("We swim .\nThey/PRON ran/VERB ./PUNCT\n");
  expect(act({ kind: "accept", ranges: [span(at(0, 4), at(0, 8)), span(at(1), at(1, 1))] }).text).toBe(
    "We swim/VERB .\nThey/PRON ran .\n",
  );
  expect(act({ kind: "accept" })).toMatchObject({
    tokens: 6,
    text: "We/PRON swim/VERB ./PUNCT\nThey/PRON ran/VERB ./PUNCT\n",
  });
});

test("accepting above a confidence leaves the rest", () => {
  expect(
    editor("x x", { model: fourPaths, loss: "label" }).act({ kind: "accept", atLeast: 0.5 }),
  ).toMatchObject({ text: "x/O x", impossible: 0 });
});

test("no bulk action overwrites a written tag, even a wrong or unknown one", () => {
  const { act } = editor("$0the/VERB dog/NUON .");
  expect(act({ kind: "accept" }).text).toBe("the/VERB dog/NUON ./PUNCT");
  expect(act({ kind: "acceptToken" }).edits).toEqual([]);
  expect(
    act({ kind: "fill", tags: [at(0, 0), at(0, 10)].map((position) => ({ position, tag: "X" })) }).edits,
  ).toEqual([]);
});

test("choosing changes a written tag, and clearing restores the blank", () => {
  expect(editor("$0the/VERB dog").act({ kind: "write", tag: "DET" }).text).toBe("the/DET dog");
  expect(editor("$0the/VERB dog").act({ kind: "write", tag: undefined }).text).toBe("the dog");
  expect(editor(conllu(["1", "$0We", "we", "PRON"])).act({ kind: "write", tag: undefined }).text).toBe(
    conllu(["1", "We", "we"]),
  );
  expect(() => editor("$0dog").act({ kind: "write", tag: "NUON" })).toThrow(/not a tag of the model/);
});

test("a proposal counts the sentences that it would make impossible, but not those that already are", () => {
  expect(
    editor("x x\nx/O x\nx x", { model: fourPaths, loss: "label" }).act({ kind: "accept" }).impossible,
  ).toBe(2);
  expect(editor("x x\nx x", { model: fourPaths }).act({ kind: "accept" }).impossible).toBe(0);
  expect(editor("x/O $0x", { model: fourPaths }).act({ kind: "write", tag: "I-LOC" }).impossible).toBe(1);
  expect(editor("x/O x/I-LOC $0x", { model: fourPaths }).act({ kind: "write", tag: "O" }).impossible).toBe(0);
});

test("the merged edits of a large file change nothing but tags", () => {
  const text = "We/PRON  swim\t.\r\n\r\n".repeat(1500);
  const { edits, text: result } = editor(text, { layout: { layout: "tok" } }).act({ kind: "accept" });
  expect(edits).toHaveLength(1500);
  expect(result).toBe("We/PRON  swim/VERB\t./PUNCT\r\n\r\n".repeat(1500));
});

test("the untagged occurrences of a word come with their context", () => {
  const { analysis, cursor } = editor("I $0can swim\nthe can/NOUN is old\nwe can not\nCan we ?");
  expect(finish(occurrences(analysis, cursor))).toEqual([
    { position: at(0, 2), context: "I «can» swim", suggestion: "AUX" },
    { position: at(2, 3), context: "we «can» not", suggestion: "AUX" },
  ]);
});

test("the review groups files' findings by word, the commonest first and suspect tags first", () => {
  const review = new Review();
  review.include(editor("The glarp .\na glarp .", { name: "a.tok", threshold: 0.9999999 }).analysis);
  review.include(editor("We/PRON saw/VERB the/DET glarp/AUX ./PUNCT", { name: "b.tok" }).analysis);
  const [first] = review.result().groups;
  expect([first.word, first.count]).toEqual(["glarp", 3]);
  expect(first.items.map(({ uri, isSuspect }) => `${uri} ${isSuspect}`)).toEqual([
    "untitled:b.tok true",
    "untitled:a.tok false",
    "untitled:a.tok false",
  ]);
});
