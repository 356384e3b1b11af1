import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { read } from "../../server/src/corpus/read.js";
import { exampleOf } from "../../server/src/corpus/sentence.js";
import { countExamples, mergeCounts } from "../../server/src/model/counts/counts.js";
import { decode } from "../../server/src/tagger/decode.js";
import { conllu, editor, english, finish, trainedOn } from "../support/editor.js";

const WORDS =
  "Her study shows that practice matters more than talent . Short walks help tired minds rest , Wind gusts".split(
    " ",
  );
const words = (count) =>
  Array.from({ length: count }, (_, index) => WORDS[(index * 7 + (index >> 4)) % WORDS.length]);
const TEXTS = {
  sentences: words(300)
    .map((word, index) => word + (index % 9 === 8 ? "\r\n" : " "))
    .join(""),
  "one long line": words(2500).join(" "),
  "a token a line": words(2000).join("\n"),
  conllu: conllu(
    ...words(700).map((word, index) => (index % 40 === 39 && index < 200 ? "" : [String(index + 1), word])),
  ),
};
const INSERTS = [
  "",
  " ",
  "\n",
  "\n\n",
  "\r\n",
  "/NOUN ",
  "/VERB\n",
  " can ",
  "é",
  "🦉",
  "<s>\n",
  "# a = b\n",
  " that".repeat(700),
];
const edits = fc.array(
  fc.tuple(fc.nat(1000), fc.constantFrom(0, 0, 1, 3, 40, 4000), fc.constantFrom(...INSERTS)),
  { minLength: 1, maxLength: 8, size: "max" },
);

test.each(Object.keys(TEXTS))(
  "after any edits to %s, hints, diagnostics and lessons are those of a fresh file",
  (name) => {
    const check = (changes, loss) => {
      const options = { loss, layout: { layout: name === "conllu" ? "conllu" : "tok" } };
      const live = editor(TEXTS[name], options);
      for (const [place, removed, inserted] of changes) {
        // Everything is cached before each edit, so that a stale entry would show.
        live.diagnostics();
        live.hints();
        finish(live.file.lessons.update());
        const start = Math.floor((place / 1000) * live.copy.getText().length);
        live.type(start, start + removed, inserted);
      }
      live.file.recogniseLayout();
      const text = live.copy.getText();
      const fresh = editor(text, options);
      expect(live.file.document.text()).toBe(text);
      expect(live.shown()).toBe(fresh.shown());
      const sums = ({ file }) =>
        file.document.segments
          .flatMap((segment) => file.analysis.summary(segment).uncertain)
          .map((p) => p.toFixed(9));
      expect(sums(live)).toEqual(sums(fresh));

      const { counts, fingerprints } = finish(live.file.lessons.update());
      const { sentences } = read(text, fresh.file.document.format, fresh.file.lessons.tagset);
      const examples = sentences.map(exampleOf);
      expect(fingerprints).toEqual(finish(fresh.file.lessons.update()).fingerprints);
      expect(mergeCounts(english.tags, [counts])).toEqual(
        mergeCounts(english.tags, [countExamples(examples)]),
      );
    };
    fc.assert(fc.property(edits, fc.constantFrom("sequence", "label", "interpolated"), check), {
      seed: 11,
      numRuns: 15,
    });
  },
);

test.each(["sequence", "label", "label-valid", "interpolated"])(
  "windows on a long sequence give the %s tags of the whole",
  (loss) => {
    const forms = words(6000);
    const check = (tokens) => {
      const { tags, posteriors } = decode(english, { forms, tags: tokens.map(({ tag }) => tag) }).best({
        loss,
        lambda: 0.9,
      });
      const { file } = editor(tokens.map(({ form, tag }) => (tag ? `${form}/${tag}` : form)).join(" "), {
        loss,
        lambda: 0.9,
      });
      const taggedTokens = file.document.segments.flatMap(
        (segment) => file.analysis.view(segment).taggedTokens,
      );
      expect(file.document.segments.length).toBeGreaterThan(10);
      expect(taggedTokens.map(({ tag }) => tag)).toEqual(tags);
      const errors = taggedTokens.map(({ cell, posterior }, index) =>
        cell.tag ? 0 : Math.abs(posterior - posteriors[index]),
      );
      expect(Math.max(...errors)).toBeLessThan(1e-12);
      return tags;
    };

    const tags = check(forms.map((form) => ({ form })));
    // With nearly everything confirmed, the whole sequence's probability matters to the interpolated loss.
    check(forms.map((form, index) => ({ form, tag: index % 2000 < 12 ? undefined : tags[index] })));
  },
);

/** The lengths of the sequences that are decoded during an action. */
function lengthsDecoded(action, model = english) {
  const build = vi.spyOn(model, "build");
  action();
  const lengths = build.mock.calls.map(([, { forms }]) => forms.length);
  build.mockRestore();
  return lengths;
}

test("the interpolated loss widens no window whose sequences are too unlikely to matter", () => {
  const doubtful = "Short walks help tired minds rest . We saw her duck . Wind gusts . ";
  const text = (doubtful + "It is in the house . ".repeat(10)).repeat(50);
  const windows = (loss) => {
    const { analysis } = editor(text, { loss }).file;
    return lengthsDecoded(() => analysis.document.segments.forEach((segment) => analysis.view(segment)));
  };
  expect(windows("interpolated")).toEqual(windows("label"));
});

test("an edit decodes only the sentence that it touches", () => {
  const live = editor("We saw her duck .\n".repeat(200));
  live.hints();
  const lengths = lengthsDecoded(() => {
    live.type(18 * 100 + 15, 18 * 100 + 15, "/VERB");
    live.hints();
    live.diagnostics();
  });
  expect(lengths).toEqual([5]);
});

test("a part of a long line is decoded in one window with the parts beside it", () => {
  const { analysis } = editor(words(6000).join(" "));
  const parts = [10, 9, 11].map((index) => analysis.document.segments[index]);
  expect(lengthsDecoded(() => parts.forEach((part) => analysis.view(part)))).toHaveLength(1);
});

test("hints do not wait for the model that audits, and its findings still follow them", () => {
  const [suggesting, auditing] = ["B", "A"].map((tag) =>
    trainedOn(...Array(300).fill(`x/${tag} y/C`), "z/A z/B"),
  );
  const live = editor("x/B y\n", { model: suggesting, auditThreshold: 0.2 });
  const { tagging } = live.file;
  live.file.tagWith({
    ...tagging,
    models: { ...tagging.models, auditing: { model: auditing, isLesson: false } },
  });
  expect(lengthsDecoded(() => expect(live.shown()).toBe("x/B y{/C}\n"), auditing)).toEqual([]);
  expect(live.marks()).toEqual(["unlikely-tag x/B"]);
  expect(live.shown()).toBe("x/B y{/C}\n");
});
