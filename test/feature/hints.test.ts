import { expect, test } from "vitest";
import { highlights } from "../../server/src/features/highlights.js";
import { inlayHints, MAX_HINTS } from "../../server/src/features/hints.js";
import { conllu, editor, finish, fourPaths } from "../support/editor.js";
import { at, span } from "../support/lsp.mjs";

function checkHints(text, expected, options = {}) {
  expect(editor(text, { threshold: 0, ...options }).shown()).toBe(expected);
}

test("every token without a tag gets one", () => {
  checkHints("I/PRON can swim .", "I/PRON can{/AUX} swim{/VERB} .{/PUNCT}");
});

test("a confirmed tag changes its neighbours", () => {
  checkHints("x x/B-ORG", "x{/O} x/B-ORG", { model: fourPaths, byToken: true });
  checkHints("x/O x", "x/O x{/O}", { model: fourPaths, byToken: true });
});

test("each loss shows its own answer, with a question mark below the threshold", () => {
  const options = { model: fourPaths, byToken: true, threshold: 0.5 };
  checkHints("x x", "x{/B-LOC?} x{/I-LOC?}", options);
  checkHints("x x", "x{/O} x{/I-LOC?}", { ...options, loss: "label" });
  checkHints("x x", "x{/O} x{/O?}", { ...options, loss: "label-valid" });
  checkHints("x x", "x{/O} x{/I-LOC?}", { ...options, loss: "interpolated", lambda: 0.1 });
  checkHints("x x", "x{/B-LOC?} x{/I-LOC?}", { ...options, loss: "interpolated", lambda: 0.9 });
});

test("the hints of sure tokens can be left out", () => {
  checkHints("x x", "x x{/I-LOC?}", {
    model: fourPaths,
    byToken: true,
    threshold: 0.5,
    loss: "label",
    uncertainOnly: true,
  });
});

test("hints follow the file's layout", () => {
  checkHints("I_PRON can swim_VERB", "I_PRON can{_AUX} swim_VERB");
  checkHints("I\tPRON\ncan\nswim\t_\n", "I\tPRON\ncan{AUX}\nswim\t_{VERB}\n");
  checkHints("I\ncan\nswim\n.\n", "I{/PRON}\ncan{/AUX}\nswim{/VERB}\n.{/PUNCT}\n");
});

test("in CoNLL-U a hint sits at the empty tag cell, and confirming replaces its underscore", () => {
  const rows = (tag) =>
    conllu(
      "# text = I cannot",
      ["1", "I", "I", "PRON"],
      ["2-3", "cannot"],
      ["2", "can", "_", tag],
      ["3", "not", "_", "PART"],
      ["3.1", "go"],
    );
  checkHints(rows("_"), rows("_{AUX}"));
  const { after, hints } = editor(rows("_"));
  expect(after(hints()[0].textEdits)).toBe(rows("AUX"));
});

test("positions count UTF-16 units", () => {
  expect(
    editor("🦉 sees 𠮷 now")
      .hints()
      .map(({ position }) => position.character),
  ).toEqual([2, 7, 10, 14]);
});

test("confirming keeps the byte-order mark and CRLF", () => {
  const { after, hints } = editor("\uFEFFWe  swim\r\nThey/PRON ran");
  expect(after(hints().flatMap(({ textEdits }) => textEdits))).toBe(
    "\uFEFFWe/PRON  swim/VERB\r\nThey/PRON ran/VERB",
  );
});

test("only the asked range is answered, in mid-line too", () => {
  const { hints } = editor("the cat sleeps . ".repeat(2000));
  expect(hints(span(at(0, 17_000), at(0, 17_016))).map(({ label }) => label)).toEqual([
    "/DET",
    "/NOUN",
    "/VERB",
    "/PUNCT",
  ]);
});

test("a request for a whole huge file gets the hints around the focus", () => {
  const { analysis } = editor("the cat sleeps .\n".repeat(30_000));
  const { hints, isCut } = finish(inlayHints(analysis, span(at(0), at(30_000)), at(20_000)));
  expect([isCut, hints.length]).toEqual([true, MAX_HINTS]);
  expect([hints[0].position.line, hints.at(-1).position.line]).toEqual([13_750, 26_249]);
});

test("exactly the confirmed tags are coloured", () => {
  const { analysis } = editor("I/PRON like AC/DC and/or you/PRON");
  expect(finish(highlights(analysis, span(at(0), at(1)))).data).toEqual([0, 1, 5, 0, 0, 0, 27, 5, 0, 0]);
});
