import { expect, test } from "vitest";
import { find } from "../../server/src/features/navigation.js";
import { occurrences } from "../../server/src/features/occurrences.js";
import { conllu, editor, finish, fourPaths, trainedOn } from "../support/editor.js";
import { at, span } from "../support/lsp.mjs";

/** Where the search lands, as `line:character`. */
function jump(text, search, options = {}) {
  const { analysis, cursor } = editor(text, { model: fourPaths, byToken: true, ...options });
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

test("the least sure token is found beyond the 500 diagnostics", () => {
  expect(jump(`${"x/O x\n".repeat(3000)}x x\n`, { target: "leastSure" })).toMatch(/^3000:/);
});

test("skipping from the least sure token visits each one once, the equally sure in the file's order", () => {
  const { analysis, cursor } = editor("x/O x\nx x\nx/O x\nx x", { model: fourPaths, byToken: true });
  const next = (after) => finish(find(analysis, cursor, { target: "leastSure", after }));
  const visited = [];
  for (let found = next(undefined); found; found = next(found.rank))
    visited.push(`${found.range.start.line}:${found.range.start.character}`);
  expect(visited.slice(0, 4).sort()).toEqual(["1:0", "1:2", "3:0", "3:2"]);
  expect(visited.slice(4)).toEqual(["0:4", "2:4"]);
});

test("next disagreement passes over doubts on which the losses agree", () => {
  expect(jump("$0x/O x\nx/O x\nx x", { target: "disagreement" })).toBe("2:0");
  expect(jump("$0x/O x\nx/O x", { target: "disagreement" })).toBeUndefined();
});

test("accepting writes the suggestion of a sentence, a selection or the file", () => {
  const { act } = editor("We swim .\nThey $0ran .\n");
  expect(act({ kind: "acceptSentence" }).text).toBe("We swim .\nThey/PRON ran/VERB ./PUNCT\n");
  expect(act({ kind: "accept", ranges: [span(at(0, 4), at(0, 8)), span(at(1), at(1, 1))] }).text).toBe(
    "We swim/VERB .\nThey/PRON ran .\n",
  );
  expect(act({ kind: "accept" })).toMatchObject({
    tokens: 6,
    text: "We/PRON swim/VERB ./PUNCT\nThey/PRON ran/VERB ./PUNCT\n",
  });
});

test("a sentence gets the tags that were shown, even where the suggestion has changed since", () => {
  const { act } = editor("$0They ran .");
  const shown = [{ position: at(0, 8), tag: "NOUN" }];
  expect(act({ kind: "acceptSentence", shown }).text).toBe("They/PRON ran/NOUN ./PUNCT");
  expect(() => act({ kind: "acceptSentence", shown, isShownOnly: true })).toThrow(/had been shown/);
  const stale = { kind: "acceptSentence", shown: [{ position: at(0, 1), tag: "O" }] };
  expect(editor("x x", { model: fourPaths, byToken: true }).act(stale).impossible).toBe(1);
});

test("bulk actions count the lines of prose that they would tag unsplit", () => {
  const { act } = editor(
    `"It works," I said.\nWe swim .\nSo/ADV it's on, then.\n${"Yes, it is so. ".repeat(400)}`,
  );
  expect(act({ kind: "accept" }).unsplit).toBe(3);
  expect(act({ kind: "acceptSentence" }).unsplit).toBe(1);
  expect(act({ kind: "accept", ranges: [span(at(1), at(1, 9))] }).unsplit).toBe(0);
});

test("splitting takes paragraphs of any length, and leaves tokens, tags and markup alone", () => {
  const split = (text, ranges?) =>
    editor(text, { layout: { layout: "tok" } }).act({ kind: "split", ranges }).text;
  expect(split("We swim .\r\nI don't. Ask Ana.\r\n\r\nSo/ADV it's on, then.\r\nA title")).toBe(
    "We swim .\r\nI do n't .\r\nAsk Ana .\r\n\r\nSo/ADV it's on, then.\r\nA title",
  );
  expect(split("Yes, it is so. ".repeat(400))).toBe(`${"Yes , it is so .\n".repeat(400).trimEnd()} `);
  expect(split("<p>Yes, it is.</p>\n<p>No, not so.</p>")).toBe("<p>Yes , it is .</p>\n<p>No , not so .</p>");
  expect(split("Yes, it is.\nNo, not so.", [span(at(1), at(1, 2))])).toBe("Yes, it is.\nNo , not so .");
});

test("a word that may end in a new tag is no error, has a fix, and is pointed out in a project with its own tags", () => {
  const model = trainedOn("xale/NOUN dem/VERB");
  const { act, fixes, marks } = editor("xale $0tàkk/Ideo", { model, threshold: 0 });
  expect(marks()).toEqual([]);
  expect(fixes()).toEqual({ "Add the tag Ideo to tagsure.json": ["untitled:a.tok", "Ideo"] });
  for (const action of [{ kind: "accept" }, { kind: "write", tag: "VERB" }])
    expect(act(action, true).newTag).toEqual({ form: "tàkk/Ideo", tag: "Ideo" });
  expect(editor("the hotel/Casino").act({ kind: "accept" }).newTag).toBeUndefined();
  const words = editor("and/or 24/7 cat/dog tàkk\\/Ideo http://a.org/Home", { model });
  expect(words.act({ kind: "accept" }, true)).toMatchObject({ tokens: 5, newTag: undefined });
});

test("accepting above a confidence leaves the rest", () => {
  expect(
    editor("x x", { model: fourPaths, byToken: true, loss: "label" }).act({ kind: "accept", atLeast: 0.5 }),
  ).toMatchObject({ text: "x/O x", impossible: 0 });
});

test("no bulk action overwrites a written tag, even a wrong or unknown one", () => {
  const { act } = editor("$0the/VERB dog/NUON .");
  expect(act({ kind: "accept" }).text).toBe("the/VERB dog/NUON ./PUNCT");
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
    editor("x x\nx/O x\nx x", { model: fourPaths, byToken: true, loss: "label" }).act({ kind: "accept" })
      .impossible,
  ).toBe(2);
  expect(editor("x x\nx x", { model: fourPaths, byToken: true }).act({ kind: "accept" }).impossible).toBe(0);
  expect(
    editor("x/O $0x", { model: fourPaths, byToken: true }).act({ kind: "write", tag: "I-LOC" }).impossible,
  ).toBe(1);
  expect(
    editor("x/O x/I-LOC $0x", { model: fourPaths, byToken: true }).act({ kind: "write", tag: "O" })
      .impossible,
  ).toBe(0);
});

test("the merged edits of a large file change nothing but tags", () => {
  const text = "We/PRON  swim\t.\r\n\r\n".repeat(1500);
  const { edits, text: result } = editor(text, { layout: { layout: "tok" } }).act({ kind: "accept" });
  expect(edits).toHaveLength(1500);
  expect(result).toBe("We/PRON  swim/VERB\t./PUNCT\r\n\r\n".repeat(1500));
});

test("the untagged occurrences of a word come with their context, in any casing", () => {
  const { analysis, cursor } = editor("I $0can swim\nthe can/NOUN is old\nwe can not\nCan we ?");
  expect(finish(occurrences(analysis, cursor))).toEqual([
    { position: at(0, 2), context: "I «can» swim", suggestion: "AUX", isRecased: false },
    { position: at(2, 3), context: "we «can» not", suggestion: "AUX", isRecased: false },
    { position: at(3, 0), context: "«Can» we ?", suggestion: "AUX", isRecased: true },
  ]);
});
