import fc from "fast-check";
import { expect, test } from "vitest";
import { Corpus, tagCountsIn } from "../../server/src/tagger/evidence/corpus.js";
import { markOf, parseMarks, withMarks } from "../../server/src/tagger/evidence/intended.js";
import { keyOf } from "../../server/src/tagger/evidence/passage.js";
import { UsageBuilder } from "../../server/src/tagger/evidence/usage.js";
import { readModel, modelPath } from "../../server/src/project/models.js";
import { conllu, editor, finish } from "../support/editor.js";

const token = fc.tuple(fc.constantFrom("a", "A", "b"), fc.constantFrom("X", "Y", undefined));
const file = fc.array(fc.array(token, { minLength: 1, maxLength: 6 }), { maxLength: 12, size: "max" });

function corpusFile(sentences, uri) {
  const builder = new UsageBuilder();
  sentences.forEach((sentence, line) =>
    builder.add(builder.encode(sentence.map(([form, tag]) => ({ form, line: 0, cells: [{ tag }] }))), line),
  );
  return { file: { uri, label: uri }, usage: builder.finish() };
}

/** Each tagged token's tag and form, with the keys of its contexts. */
const tokensOf = (sentences) =>
  sentences.flatMap((sentence) =>
    sentence.flatMap(([form, tag], index) => {
      const forms = sentence.map(([each]) => each);
      const passage = { before: forms.slice(0, index), form, after: forms.slice(index + 1) };
      return tag ? [{ form, tag, keys: [keyOf(passage)] }] : [];
    }),
  );
const tally = (tokens) => tokens.reduce((sums, { tag }) => ({ ...sums, [tag]: (sums[tag] ?? 0) + 1 }), {});
const byTag = (uses) => Object.fromEntries(uses.map(({ tag, count }) => [tag, count]));

test("the conflicts and the counts are those of comparing every token with every other", () => {
  let conflicts = 0;
  fc.assert(
    fc.property(file, file, fc.array(file, { maxLength: 3 }), (own, onDisk, others) => {
      const corpus = new Corpus([
        corpusFile(onDisk, "own"),
        ...others.map((each, n) => corpusFile(each, `${n}`)),
      ]);
      const evidence = corpus.evidenceFor(corpusFile(own, "own"));
      const all = [own, ...others].flatMap(tokensOf);
      const expected = tokensOf(own)
        .flatMap(({ keys }) => keys)
        .map((key) => [key, tally(all.filter(({ keys }) => keys.includes(key)))] as const)
        .filter(([, sums]) => Object.keys(sums).length > 1);
      conflicts += expected.length;
      expect(new Map([...evidence.conflicts].map(([key, uses]) => [key, byTag(uses)]))).toEqual(
        new Map(expected),
      );
      for (const { form } of tokensOf(own))
        expect(byTag(tagCountsIn(evidence, form))).toEqual(
          tally(all.filter((each) => each.form.toLowerCase() === form.toLowerCase())),
        );
    }),
    { seed: 13 },
  );
  expect(conflicts).toBeGreaterThan(100);
});

/** An editor whose file has been compared with itself. */
function compared(text, options = {}) {
  const opened = editor(text, { auditThreshold: 1e-300, ...options });
  const { usage } = finish(opened.file.lessons.update());
  opened.file.auditWith({ evidence: new Corpus([]).evidenceFor({ file: { uri: "", label: "" }, usage }) });
  return opened;
}
const inconsistent = (opened) => opened.marks().filter((mark) => mark.startsWith("inconsistent"));

test("a context is two tokens on each side", () => {
  const lines = (line) => ["NOUN", "NOUN", "NOUN", "VERB"].map(line).join("\n");
  expect(inconsistent(compared(lines((tag, n) => `w${n} the rest/${tag} of it`)))).toEqual([]);
  expect(inconsistent(compared(lines((tag, n) => `w${n} and the rest/${tag} of it v${n}`)))).toEqual([
    "inconsistent-tag rest/VERB",
  ]);
});

test("contexts reach across the parts of a very long sentence", () => {
  const words = (tag) => Array.from({ length: 2000 }, (_, index) => `w${index}/${tag(index)}`).join(" ");
  const opened = compared(
    `${words(() => "NOUN")}\n`.repeat(2) + words((index) => (index < 450 ? "PROPN" : "NOUN")),
  );
  expect(opened.file.document.segments.length).toBeGreaterThan(12);
  expect(inconsistent(opened)).toHaveLength(450);
});

test("a part without tags is still the context of the parts beside it", () => {
  const line = (at, tag) =>
    Array.from({ length: 2000 }, (_, index) => `w${index}` + (index === at ? `/${tag}` : "")).join(" ");
  // In the last line the tag is at the very end of the first part, or at the start of the second.
  const edge = editor(line()).file.document.segments[0].text.trim().split(" ").length;
  for (const at of [edge - 1, edge]) {
    const short = `w${at - 2} w${at - 1} w${at}/NOUN w${at + 1} w${at + 2}\n`;
    expect(inconsistent(compared(short.repeat(2) + line(at, "X")))).toEqual([`inconsistent-tag w${at}/X`]);
  }
});

test("each layer is compared, and the quick fix writes the other tag", () => {
  const sentence = (lemma) => conllu([1, "They", "they", "PRON"], [2, "lay", lemma, "VERB"], "");
  const opened = compared(sentence("lie").repeat(2) + sentence("$0lay"), {
    model: readModel(modelPath("en")),
    name: "a.conllu",
  });
  expect(opened.diagnostics().filter(({ code }) => code === "inconsistent-tag")).toMatchObject([
    {
      message:
        "LEMMA: lay is inconsistent: the same context has lie 2 times to 1, first at line 2 · They «lay» · in this file: lie 2, lay 1",
    },
  ]);
  expect(opened.fixes()["Change to lie, as elsewhere"]).toBe(sentence("lie").repeat(3));
});

test("any mark is read back, however the file was saved", () => {
  const form = fc.oneof(
    fc.constantFrom("#", "e\u0301", "a b", "\u3000", "«"),
    fc.string({ unit: "binary", minLength: 1 }),
  );
  const passage = fc.record({ before: fc.array(form), form, after: fc.array(form) });
  fc.assert(
    fc.property(fc.array(passage), (passages) => {
      const marks = passages.map((each) => markOf(each, "X"));
      const text = marks.reduce((before, mark) => withMarks(before, [mark]), withMarks(undefined, []));
      expect(text).toBe(withMarks(undefined, marks.toReversed()));
      for (const saved of [
        text,
        text.trimEnd(),
        `\uFEFF${text.normalize("NFD").replaceAll("\n", " \t\r\n")}`,
      ])
        expect(parseMarks(saved)).toEqual(new Set(marks));
    }),
    { seed: 13 },
  );
});

test("a new mark keeps the comments and the line ends", () => {
  expect(withMarks("# Ours\r\na\tX\t«a»\r\nc\tX\t«c»", ["b\tX\t«b»"])).toBe(
    "# Ours\r\na\tX\t«a»\r\nb\tX\t«b»\r\nc\tX\t«c»\r\n",
  );
});
