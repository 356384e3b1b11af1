// The figures of a comparison, held to the libraries that papers cite.
import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import tools from "../../scripts/tools.cjs";
import { agreementOf } from "../../server/src/tagger/agreement.js";

const REFERENCE = `
import itertools, json, sys
import numpy
from nltk.metrics.agreement import AnnotationTask
from seqeval.metrics import f1_score
from sklearn.metrics import accuracy_score, cohen_kappa_score, f1_score as tag_f1
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

def scores(annotators):
    flat = [sum(sentences, []) for sentences in annotators]
    tags = sorted({tag for row in flat for tag in row if tag})
    coded = numpy.array([[tags.index(tag) if tag else numpy.nan for tag in row] for row in flat])
    full = coded[:, ~numpy.isnan(coded).any(axis=0)].astype(int)
    finished = [[each[i] for i in range(len(each)) if all(all(other[i]) for other in annotators)] for each in annotators]
    pairs = lambda rows: itertools.combinations(rows, 2)
    return {
        "agreement": numpy.mean([accuracy_score(a, b) for a, b in pairs(full)]),
        "kappa": cohen_kappa_score(*full) if len(full) == 2 else fleiss_kappa(aggregate_raters(full.T)[0]),
        "alpha": AnnotationTask([(who, i, tag) for who, row in enumerate(flat) for i, tag in enumerate(row) if tag]).alpha(),
        "spanF1": numpy.mean([f1_score(a, b) for a, b in pairs(finished)]) if "O" in tags else None,
        "firstTag": tag_f1(*full, average=None)[0] if len(full) == 2 else None,
    }
print(json.dumps([scores(case) for case in json.load(sys.stdin)]))`;

const TAGSETS = [
  ["ADJ", "NOUN", "VERB", "DET"],
  ["B-LOC", "O", "B-PER", "I-PER", "I-LOC"],
  ["B-LOC", "O", "I-LOC", "E-LOC", "S-LOC", "S-PER"],
];

/** Annotators who mostly follow one truth, break its scheme now and then, and may leave tokens open. */
function annotations(tags, annotators, leavesOpen) {
  const tag = fc.constantFrom(...tags);
  const choice = fc.oneof(
    { weight: 14, arbitrary: fc.constant("truth") },
    { weight: 5, arbitrary: tag },
    { weight: Number(leavesOpen), arbitrary: fc.constant(undefined) },
  );
  const token = fc.tuple(tag, fc.array(choice, { minLength: annotators, maxLength: annotators }));
  return fc
    .array(fc.array(token, { minLength: 1, maxLength: 6 }), { minLength: 30, maxLength: 40 })
    .map((sentences) =>
      Array.from({ length: annotators }, (_, nth) =>
        sentences.map((tokens) => tokens.map(([truth, own]) => (own[nth] === "truth" ? truth : own[nth]))),
      ),
    );
}

test("κ, α and span F1 are those of scikit-learn, statsmodels, NLTK and seqeval", () => {
  const cases = TAGSETS.flatMap((tags) =>
    [2, 3, 5].flatMap((annotators) =>
      [false, true].flatMap((leavesOpen) =>
        fc.sample(annotations(tags, annotators, leavesOpen), { seed: annotators, numRuns: 3 }),
      ),
    ),
  );
  const input = JSON.stringify(cases);
  const expected = JSON.parse(execFileSync(tools.agreementPython(), ["-c", REFERENCE], { input }));
  expect(expected).toHaveLength(54);
  const close = (value) => (value === null ? undefined : expect.closeTo(value, 12));
  cases.forEach((annotators, index) => {
    const { agreement, kappa, alpha, spanF1, tags } = agreementOf(annotators);
    const first = tags.toSorted((a, b) => a.tag.localeCompare(b.tag))[0];
    const firstTag = annotators.length === 2 ? first.agreement : undefined;
    expect({ agreement, kappa, alpha, spanF1, firstTag }).toEqual(
      Object.fromEntries(Object.entries(expected[index]).map(([name, value]) => [name, close(value)])),
    );
  });
});

// The two nominal examples in the documentation of Python's `krippendorff`. A dot is an open token.
test.each([
  [[".....34121133.3", "1.213343.......", "..21344.21133.4"], "0.691358"],
  [["123321412...", "1233224125.3", ".3332342251.", "12332441251."], "0.743"],
])("α of %j is %s, as krippendorff gives it", (rows, expected) => {
  const { alpha } = agreementOf(rows.map((row) => [[...row].map((tag) => (tag === "." ? undefined : tag))]));
  expect(alpha.toFixed(expected.length - 2)).toBe(expected);
});

test("a figure that is a share of nothing is null", () => {
  expect(agreementOf([[["X", "X"]], [["X", "X"]]])).toMatchObject({ agreement: 1, kappa: null, alpha: null });
  expect(agreementOf([[["X", undefined]], [[undefined, "Y"]]])).toMatchObject({
    tokens: 0,
    partlyTagged: 2,
    agreement: null,
    kappa: null,
    alpha: null,
  });
});
