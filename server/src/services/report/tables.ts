import { describeLoss, type Loss } from "../../loss/losses.js";
import type { Evaluation } from "../../tagger/scores.js";

export interface Table {
  title: string;
  header: string[];
  rows: string[][];
  /** How many of the first columns hold words, and not figures. The default is one. */
  words?: number;
}

/** A layer may have hundreds of tags. The JSON lists them all. */
export const MAX_LAYER_TAGS = 25;

export function rate(share: number | null | undefined): string {
  return share === null || share === undefined ? "–" : `${(100 * share).toFixed(2)}%`;
}

export function headline({
  accuracy,
  tokens,
  sentences,
  loss,
  calibration,
  spanF1,
  spanCalibration,
  model,
  layers,
}: Evaluation): string {
  return (
    (layers ? `${Object.keys(layers)[0].toUpperCase()}: ` : "") +
    `${rate(accuracy)} of ${count(tokens)} tokens in ${count(sentences)} ${sentences === 1 ? "sentence" : "sentences"} are right under the ${loss} loss. ` +
    (spanF1 === undefined ? "" : `Span F1: ${rate(spanF1)}. `) +
    `Calibration error: ${rate(calibration.error)}${spanCalibration ? `, and of spans ${rate(spanCalibration.error)}` : ""}.` +
    (model === undefined ? "" : ` Model: ${model}.`)
  );
}

/** The figures of an evaluation, as both reports show them. */
export function tablesOf(
  evaluation: Evaluation,
  maxTags = Infinity,
): Record<"losses" | "words" | "thresholds" | "tags", Table> {
  const { losses, known, unknown, thresholds, tags } = evaluation;
  const hasSpans = evaluation.spanF1 !== undefined;
  const hasCosts = evaluation.meanCost !== undefined;
  return {
    losses: {
      title: "Which loss?",
      header: [
        "Loss",
        "Tokens right",
        "Sentences right",
        ...(hasSpans ? ["Span F1", "Precision", "Recall"] : []),
        ...(hasCosts ? ["Cost a token"] : []),
        "Impossible sentences",
      ],
      rows: Object.entries(losses).map(([loss, score]) => [
        describeLoss({ ...evaluation, loss: loss as Loss }),
        rate(score.accuracy),
        rate(score.sentenceAccuracy),
        ...(hasSpans ? [score.spanF1, score.spanPrecision, score.spanRecall].map(rate) : []),
        ...(hasCosts ? [score.meanCost!.toFixed(4)] : []),
        count(score.impossibleSentences),
      ]),
    },
    words: {
      title: "Known and unknown words",
      header: ["Words", "Tokens", "Right"],
      rows: Object.entries({ known, unknown }).map(([name, part]) => [
        name,
        count(part.tokens),
        rate(part.accuracy),
      ]),
    },
    thresholds: {
      title: "Which threshold?",
      header: ["Threshold", "Tokens flagged", "Errors caught"],
      rows: thresholds.map(({ threshold, flagged, caught }) => [
        String(threshold),
        rate(flagged),
        rate(caught),
      ]),
    },
    tags: {
      title: tags.length > maxTags ? `The ${maxTags} commonest tags` : "Each tag",
      header: ["Tag", "Tokens", "Precision", "Recall"],
      rows: tags
        .slice(0, maxTags)
        .map(({ tag, tokens, precision, recall }) => [tag, count(tokens), rate(precision), rate(recall)]),
    },
  };
}

/** Each layer's own evaluation under its name, or without layers the one there is. */
export function partsOf(evaluation: Evaluation): [name: string | undefined, Evaluation][] {
  const { layers } = evaluation;
  return layers
    ? Object.entries(layers).map(([layer, own]) => [layer.toUpperCase(), own])
    : [[undefined, evaluation]];
}

/** A row for each layer, if there are layers. */
export function layerTable(evaluation: Evaluation): Table[] {
  const { layers, analyses } = evaluation;
  const rows = partsOf(evaluation).map(([name, { accuracy, sentenceAccuracy, unknown, calibration }]) => [
    name!,
    ...[accuracy, sentenceAccuracy, unknown.accuracy, calibration.error].map(rate),
  ]);
  if (analyses) rows.push(["All", ...[analyses.accuracy, analyses.sentenceAccuracy, null, null].map(rate)]);
  const header = ["Layer", "Tokens right", "Sentences right", "Unknown words right", "Calibration error"];
  return layers ? [{ title: "Each layer", header, rows }] : [];
}

export function tokenTable({ tokenization }: Evaluation): Table[] {
  if (!tokenization) return [];
  const rows = Object.entries(tokenization).map(([level, f1]) => [level, rate(f1)]);
  return [{ title: "The tokeniser", header: ["From raw text", "F1"], rows }];
}

export function count(number: number): string {
  return number.toLocaleString("en");
}
