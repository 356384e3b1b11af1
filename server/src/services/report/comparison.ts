// The figures of a comparison, as both reports show them.
import type { Agreement, Scores } from "../../tagger/agreement.js";
import { causeOf, type Comparison } from "../compare/compare.js";
import { count, MAX_LAYER_TAGS, rate, type Table } from "./tables.js";
import { aligned } from "./text.js";

const MAX_CONFUSIONS = 15;
const MAX_LEFT_OUT = 200;

export function comparisonHeadline(comparison: Comparison): string {
  const { tokens, sentences, agreement, kappa, alpha, spanF1, spanSentences, annotators, layers } =
    comparison;
  const { partlyTagged, leftOut } = comparison;
  const isPair = annotators.length === 2;
  return [
    (layers ? `${Object.keys(layers)[0].toUpperCase()}: ` : "") +
      `${rate(agreement)} ${isPair ? "" : "mean pairwise "}agreement on ${counted(tokens, "token")} in ${counted(sentences, "sentence")}.`,
    `${isPair ? "Cohen" : "Fleiss"}'s κ: ${coefficient(kappa)}. Krippendorff's α: ${coefficient(alpha)}.`,
    spanF1 !== undefined && `Span F1: ${rate(spanF1)}, on ${counted(spanSentences!, "finished sentence")}.`,
    partlyTagged > 0 && `Not tagged by all: ${counted(partlyTagged, "more token")}.`,
    leftOut.length > 0 && `Left out: ${counted(leftOut.length, "sentence")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function comparisonText(comparison: Comparison): string {
  const details = layersIn(comparison).flatMap(([name, own]) => [
    ...(name ? [`== ${name} ==`] : []),
    ...detailsOf(own, comparison.annotators, name).map(aligned),
  ]);
  return [comparisonHeadline(comparison), ...overviewOf(comparison).map(aligned), ...details].join("\n\n");
}

/** Each layer under its name, or the only one without. */
export function layersIn(comparison: Comparison): [name: string | undefined, Agreement][] {
  const layers = Object.entries(comparison.layers ?? {});
  return layers.length > 1
    ? layers.map(([name, own]) => [name.toUpperCase(), own])
    : [[undefined, comparison]];
}

/** A row for each layer, if there are several. */
export function overviewOf(comparison: Comparison): Table[] {
  const layers = layersIn(comparison);
  const rows = layers.map(([name, own]) => [name!, ...figuresOf(own).slice(0, 4), count(own.disputed)]);
  const header = ["Layer", "Tokens", "Agreement", "κ", "α", "Disputed"];
  return layers.length > 1 ? [{ title: "Each layer", header, rows }] : [];
}

export function detailsOf(own: Agreement, annotators: readonly string[], layer: string | undefined): Table[] {
  const { pairs = [], tags, spanF1 } = own;
  const errors = own.confusion.filter(({ a, b }) => a !== b);
  const all = errors.reduce((sum, { tokens }) => sum + tokens, 0);
  const maxTags = layer ? MAX_LAYER_TAGS : Infinity;
  const tables: Table[] = [
    {
      title: "Each pair",
      header: ["Pair", "Tokens", "Agreement", "Cohen's κ", "α", ...(spanF1 === undefined ? [] : ["Span F1"])],
      rows: pairs.map((pair) => [
        `${annotators[pair.a]} – ${annotators[pair.b]}`,
        ...figuresOf(pair).slice(0, spanF1 === undefined ? 4 : 5),
      ]),
    },
    {
      title: errors.length > MAX_CONFUSIONS ? `The ${MAX_CONFUSIONS} commonest confusions` : "Confusions",
      header: [...sidesOf(annotators), pairs.length > 0 ? "Times" : "Tokens", "Of the disagreements"],
      rows: errors
        .slice(0, MAX_CONFUSIONS)
        .map(({ a, b, tokens }) => [a, b, count(tokens), rate(tokens / all)]),
      words: 2,
    },
    {
      title: tags.length > maxTags ? `The ${maxTags} commonest tags` : "Each tag",
      header: ["Tag", ...annotators, "Agreement"],
      // That a common word has its own lemma says nothing.
      rows: (layer === "LEMMA" ? [] : tags)
        .slice(0, maxTags)
        .map(({ tag, tokens, agreement }) => [tag, ...tokens.map(count), rate(agreement)]),
    },
  ];
  return tables.filter(({ rows }) => rows.length > 0);
}

export function leftOutTable({ leftOut }: Comparison): Table[] {
  const rows = leftOut
    .slice(0, MAX_LEFT_OUT)
    .map((each) => [`${each.file}:${each.line}`, each.text, causeOf(each)]);
  const title = `Left out${rows.length < leftOut.length ? `: the first ${rows.length} of ${count(leftOut.length)}` : ""}`;
  return rows.length > 0 ? [{ title, header: ["Place", "Sentence", "Cause"], rows, words: 3 }] : [];
}

/** What the two sides of a confusion are called. */
export function sidesOf(annotators: readonly string[]): readonly string[] {
  return annotators.length === 2 ? annotators : ["Earlier file", "Later file"];
}

function figuresOf({ tokens, agreement, kappa, alpha, spanF1 }: Scores): string[] {
  return [count(tokens), rate(agreement), coefficient(kappa), coefficient(alpha), rate(spanF1)];
}

function coefficient(value: number | null): string {
  return value?.toFixed(3) ?? "–";
}

function counted(number: number, noun: string): string {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}
