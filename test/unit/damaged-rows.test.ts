import fc from "fast-check";
import { expect, test } from "vitest";
import { UPOS } from "../../server/src/corpus/known-tags.js";
import { applyEdits, read, tagEdit } from "../../server/src/corpus/read.js";
import { recogniseFormat } from "../../server/src/corpus/recognise.js";
import { cellOf } from "../../server/src/corpus/sentence.js";
import { Tagset } from "../../server/src/corpus/tagset.js";

const upos = new Tagset([...UPOS.keys()]);
const FORMS = "The owls hunt at night and Mice hide from them , . 12 déjà and/or 🦉 # Word".split(" ");
const csv = (cell) => (cell === "," ? '","' : cell);

/**
 * Each layout, by a writer that shares no code with the product: the lines above the rows, what stands between
 * cells, a token's cells, and the lines between sentences.
 */
const LAYOUTS = {
  tabs: { separator: "\t", cells: ({ form, tag = "_" }) => [form, tag] },
  spaces: { separator: " ", cells: ({ form, tag = "_" }) => [form, tag] },
  "CoNLL-2003": {
    top: ["-DOCSTART- -X- -X- O", ""],
    separator: " ",
    cells: ({ form, tag = "_" }) => [form, "-X-", "chunk", tag],
  },
  vertical: {
    top: ["<s>"],
    separator: "\t",
    between: ["</s>", "<s>"],
    cells: ({ form, tag = "_" }) => [form, form.toLowerCase(), tag],
  },
  numbered: {
    separator: "\t",
    between: ["", "# source = a"],
    cells: ({ form, tag = "_", id }) => [id, form, tag, "-"],
  },
  "CSV with a header": {
    top: ["Sana,Luokka"],
    separator: ",",
    between: [","],
    cells: ({ form, tag = "" }) => [csv(form), tag],
  },
  "CSV with sentence numbers": {
    top: ["My corpus;;", "Satz;Wort;Wortart"],
    separator: ";",
    between: [],
    cells: ({ form, tag = "", sentence }) => [sentence, form, tag],
  },
  "CoNLL-U": {
    separator: "\t",
    between: ["", "# text = a"],
    cells: ({ form, tag = "_", id }) => [id, form, "_", tag, ..."______"],
  },
  "CoNLL-U Plus": {
    top: ["# global.columns = ID FORM UPOS PARSEME:MWE"],
    separator: "\t",
    cells: ({ form, tag = "_", id }) => [id, form, tag, "*"],
  },
  WebAnno: {
    top: ["#FORMAT=WebAnno TSV 3.3", "#T_SP=x.POS|PosValue", "", "", "#Text=a"],
    separator: "\t",
    between: ["", "#Text=b"],
    cells: ({ form, tag = "_", id, sentence }) => [`${sentence}-${id}`, "0-1", form, tag, ""],
  },
  "word/TAG, a token a line": { separator: "/", cells: ({ form, tag }) => (tag ? [form, tag] : [form]) },
};

/** What hands and tools do to a row. `at` is the index of the form's cell. */
const DAMAGES = {
  "a doubled separator": (cells, at, separator) => cells.toSpliced(at + 1, 0, "").join(separator),
  "a form cut in two": (cells, at, separator) => cells.toSpliced(at, 0, "New").join(separator),
  "a lost form": (cells, at, separator) => cells.with(at, "").join(separator),
  "a lost cell": (cells, at, separator) => cells.toSpliced(at + 1, 1).join(separator),
  "a cell too many": (cells, _, separator) => [...cells, "ADJ"].join(separator),
  "another separator": (cells, _, separator) => cells.join(separator === " " ? "\t" : " "),
  "spaces around it": (cells, _, separator) => `${cells.join(separator)}  `,
};
/** Inline, these give another well-formed word. */
const NO_DAMAGE_INLINE = /doubled|cut in two|lost form|too many|another/;

const token = fc.record({
  form: fc.constantFrom(...FORMS),
  tag: fc.option(fc.constantFrom("NOUN", "VERB", "ADP", "PUNCT"), { nil: undefined }),
});
const file = fc.record({
  sentences: fc.array(fc.array(token, { minLength: 4, maxLength: 8 }), { minLength: 3, maxLength: 6 }),
  victim: fc.nat(),
  lineBreak: fc.constantFrom("\n", "\r\n"),
});

const CASES = Object.entries(LAYOUTS).flatMap(([name, layout]) =>
  Object.entries(DAMAGES)
    .filter(([damage]) => layout.separator !== "/" || !NO_DAMAGE_INLINE.test(damage))
    .map((damage) => [name, damage[0], layout, damage[1]]),
);

test.each(CASES)(
  "%s with %s in one row is read rightly or faults on that row, and no other byte changes",
  (_, __, layout, damage) => {
    const { top = [], separator, between = [""], cells } = layout;
    const check = ({ sentences, victim, lineBreak }) => {
      const tokens = sentences.flatMap((each, sentence) =>
        each.map((token, index) => ({ ...token, id: index + 1, sentence: sentence + 1 })),
      );
      const damaged = Object.assign(tokens[victim % tokens.length], { form: "Haven", tag: "PROPN" });
      /** The file with each open cell filled by `filler`, but the damaged row as it is. */
      const linesOf = (filler) => [
        ...top,
        ...tokens.flatMap((token) => {
          const own = cells({ ...token, tag: token.tag ?? filler }).map(String);
          const line = token === damaged ? damage(own, own.indexOf("Haven"), separator) : own.join(separator);
          return token.id === 1 && token.sentence > 1 ? [...between, line] : [line];
        }),
      ];
      const lines = linesOf(undefined);
      const text = lines.join(lineBreak) + lineBreak;
      const line = top.length + tokens.indexOf(damaged) + between.length * (damaged.sentence - 1);

      const { sentences: found, faults } = read(text, recogniseFormat(text, "-", {}, upos), upos);
      const others = found.flat().filter((token) => token.line !== line);
      expect(others.map((token) => [token.form, cellOf(token).tag])).toEqual(
        tokens.filter((token) => token !== damaged).map(({ form, tag }) => [form, tag]),
      );
      expect(faults.filter((fault) => fault.line !== line)).toEqual([]);
      const own = found.flat().find((token) => token.line === line);
      const isReported = faults.length > 0 || cellOf(own).foreignTag !== undefined;
      // Where the tag's own cell is the lost one, the right reading has no tag.
      if (!isReported)
        expect([own.form, cellOf(own).tag]).toEqual([
          "Haven",
          lines[line].includes("PROPN") ? "PROPN" : undefined,
        ]);

      const open = others.map(cellOf).filter(({ tag }) => tag === undefined);
      expect(
        applyEdits(
          text,
          open.map((cell) => tagEdit(cell, "INTJ")),
        ),
      ).toBe(linesOf("INTJ").join(lineBreak) + lineBreak);
    };
    fc.assert(fc.property(file, check), { seed: 10, numRuns: 40 });
  },
);
