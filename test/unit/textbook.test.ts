import { expect, test } from "vitest";
import { TableModel } from "../../server/src/model/table.js";
import { decode } from "../../server/src/tagger/decode.js";

/*
 * The models are those of the sources named. The figures are hmmlearn 0.3.3's, in natural logarithms;
 * `posteriors` are those of the `label` tags, and `risks` the least interpolated losses, found by enumeration.
 */
const LAMBDAS = [0, 0.25, 0.5, 0.75, 1];
const CASES = [
  {
    source: "Wikipedia, Forward-backward algorithm",
    table: {
      states: ["Rain", "Dry"],
      symbols: ["umbrella", "none"],
      start: [0.5, 0.5],
      transition: [
        [0.7, 0.3],
        [0.3, 0.7],
      ],
      emission: [
        [0.9, 0.1],
        [0.2, 0.8],
      ],
    },
    text: "umbrella umbrella none umbrella umbrella",
    logLikelihood: -3.372502044,
    logJoint: -4.459028291,
    viterbi: "Rain Rain Dry Rain Rain",
    label: "Rain Rain Dry Rain Rain",
    posteriors: [0.86733889, 0.820419054, 0.692516424, 0.820419054, 0.86733889],
    risks: [0.93196769, 0.864629153, 0.797290616, 0.729952079, 0.662613542],
  },
  {
    source: "Wikipedia, Viterbi algorithm",
    table: {
      states: ["Rainy", "Sunny"],
      symbols: ["walk", "shop", "clean"],
      start: [0.6, 0.4],
      transition: [
        [0.7, 0.3],
        [0.4, 0.6],
      ],
      emission: [
        [0.1, 0.4, 0.5],
        [0.6, 0.3, 0.1],
      ],
    },
    text: "walk shop clean",
    logLikelihood: -3.392872133,
    logJoint: -4.309519944,
    viterbi: "Sunny Rainy Rainy",
    label: "Sunny Rainy Rainy",
    posteriors: [0.768297037, 0.624062835, 0.863977151],
    risks: [0.743662978, 0.707782935, 0.671902892, 0.636022849, 0.600142806],
  },
  {
    source: "Jurafsky & Martin, Speech and Language Processing, 3rd ed.",
    table: {
      states: ["NNP", "MD", "VB", "JJ", "NN", "RB", "DT"],
      symbols: ["Janet", "will", "back", "the", "bill"],
      start: [0.2767, 0.0006, 0.0031, 0.0453, 0.0449, 0.051, 0.2026],
      transition: [
        [0.3777, 0.011, 0.0009, 0.0084, 0.0584, 0.009, 0.0025],
        [0.0008, 0.0002, 0.7968, 0.0005, 0.0008, 0.1698, 0.0041],
        [0.0322, 0.0005, 0.005, 0.0837, 0.0615, 0.0514, 0.2231],
        [0.0366, 0.0004, 0.0001, 0.0733, 0.4509, 0.0036, 0.0036],
        [0.0096, 0.0176, 0.0014, 0.0086, 0.1216, 0.0177, 0.0068],
        [0.0068, 0.0102, 0.1011, 0.1012, 0.012, 0.0728, 0.0479],
        [0.1147, 0.0021, 0.0002, 0.2157, 0.4744, 0.0102, 0.0017],
      ],
      emission: [
        [3.2e-5, 0, 0, 4.8e-5, 0],
        [0, 0.308431, 0, 0, 0],
        [0, 2.8e-5, 0.000672, 0, 2.8e-5],
        [0, 0, 0.00034, 0, 0],
        [0, 0.0002, 0.000223, 0, 0.002337],
        [0, 0, 0.010446, 0, 0],
        [0, 0, 0, 0.506099, 0],
      ],
    },
    text: "Janet will back the bill",
    logLikelihood: -33.301486588,
    logJoint: -33.838866776,
    viterbi: "NNP MD VB DT NN",
    label: "NNP MD VB DT NN",
    posteriors: [1.0, 0.999843089, 0.584284442, 0.999998326, 0.999994949],
    risks: [0.415879195, 0.41584016, 0.415801125, 0.41576209, 0.415723055],
  },
  {
    source: "Borodovsky & Ekisheva 2006, p. 80",
    table: {
      states: ["H", "L"],
      symbols: ["A", "C", "G", "T"],
      start: [0.5, 0.5],
      transition: [
        [0.5, 0.5],
        [0.4, 0.6],
      ],
      emission: [
        [0.2, 0.3, 0.3, 0.2],
        [0.3, 0.2, 0.2, 0.3],
      ],
    },
    text: "G G C A C T G A A",
    logLikelihood: -12.482876492,
    logJoint: -16.973402296,
    viterbi: "H H H L L L L L L",
    label: "H H H L H L H L L",
    posteriors: [
      0.610640114, 0.570125175, 0.548258438, 0.633174008, 0.527845926, 0.635239275, 0.52591276, 0.652623041,
      0.660242127,
    ],
    risks: [3.635939137, 2.975007348, 2.31407556, 1.653143771, 0.988785255],
  },
  {
    source: "Borodovsky & Ekisheva 2006, p. 80",
    table: {
      states: ["H", "L"],
      symbols: ["A", "C", "G", "T"],
      start: [0.5, 0.5],
      transition: [
        [0.5, 0.5],
        [0.4, 0.6],
      ],
      emission: [
        [0.2, 0.3, 0.3, 0.2],
        [0.3, 0.2, 0.2, 0.3],
      ],
    },
    text: "G G C A",
    logLikelihood: -5.561462936,
    logJoint: -7.58847994,
    viterbi: "H H H L",
    label: "H H H L",
    posteriors: [0.610631904, 0.570040201, 0.547402521, 0.641778229],
    risks: [1.630147145, 1.439678389, 1.249209633, 1.058740877, 0.868272121],
  },
  {
    source: "Rabiner 1989, section II",
    table: {
      states: ["rain", "cloudy", "sunny"],
      symbols: ["rain", "cloudy", "sunny"],
      start: [0, 0, 1],
      transition: [
        [0.4, 0.3, 0.3],
        [0.2, 0.6, 0.2],
        [0.1, 0.1, 0.8],
      ],
      emission: [
        [1.0, 0.0, 0.0],
        [0.0, 1.0, 0.0],
        [0.0, 0.0, 1.0],
      ],
    },
    text: "sunny sunny sunny rain rain sunny cloudy sunny",
    logLikelihood: -8.781158737,
    logJoint: -8.781158737,
    viterbi: "sunny sunny sunny rain rain sunny cloudy sunny",
    label: "sunny sunny sunny rain rain sunny cloudy sunny",
    posteriors: [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0],
    risks: [0.0, 0.0, 0.0, 0.0, 0.0],
  },
  {
    source: "Stamp, A Revealing Introduction to Hidden Markov Models",
    table: {
      states: ["H", "C"],
      symbols: ["S", "M", "L"],
      start: [0.6, 0.4],
      transition: [
        [0.7, 0.3],
        [0.4, 0.6],
      ],
      emission: [
        [0.1, 0.4, 0.5],
        [0.7, 0.2, 0.1],
      ],
    },
    text: "S M S L",
    logLikelihood: -4.642913591,
    logJoint: -5.870167692,
    viterbi: "C C C H",
    label: "C H C H",
    posteriors: [0.81183019, 0.519431752, 0.771122373, 0.803979397],
    risks: [1.093636288, 1.021377835, 0.919701753, 0.813302733, 0.706903714],
  },
];

const near = (value) => expect.closeTo(value, 8);

function load({ table, text }) {
  return decode(new TableModel(table), { forms: text.split(" "), tags: [] });
}

test.each(CASES)("$source: $text", (example) => {
  const decoded = load(example);
  const [viterbi, label] = [
    decoded.best({ loss: "sequence", lambda: 0 }),
    decoded.best({ loss: "label", lambda: 0 }),
  ];
  expect([viterbi.tags.join(" "), label.tags.join(" ")]).toEqual([example.viterbi, example.label]);
  expect(decoded.logLikelihood).toEqual(near(example.logLikelihood));
  expect(decoded.logLikelihood + viterbi.logProbability).toEqual(near(example.logJoint));
  expect(label.posteriors).toEqual(example.posteriors.map(near));
  expect(LAMBDAS.map((lambda) => decoded.best({ loss: "interpolated", lambda }).expectedLoss)).toEqual(
    example.risks.map(near),
  );
});

test("the published figures, as secondary sources quote them", () => {
  const [umbrella, rainy, janet, content, forward] = CASES.map(load);
  const joint = (decoded) =>
    Math.exp(decoded.logLikelihood + decoded.best({ loss: "sequence", lambda: 1 }).logProbability);
  expect(umbrella.best({ loss: "label", lambda: 0 }).posteriors.map((value) => value.toFixed(4))).toEqual([
    "0.8673",
    "0.8204",
    "0.6925",
    "0.8204",
    "0.8673",
  ]);
  expect(joint(rainy).toPrecision(4)).toBe("0.01344");
  expect(joint(janet).toPrecision(4)).toBe("2.014e-15");
  expect(joint(content).toPrecision(3)).toBe("4.25e-8");
  expect(Math.exp(forward.logLikelihood)).toBeCloseTo(0.0038432, 6);
});
