import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import type { Evaluation } from "../../tagger/scores.js";
import { BLUE, chart, matrix, MAX_MATRIX_TAGS, page, table } from "./page.js";
import { headline, layerTable, MAX_LAYER_TAGS, partsOf, rate, tablesOf, tokenTable } from "./tables.js";

export function htmlReport(evaluation: Evaluation, title: string): string {
  return page(
    `Evaluation: ${title}`,
    headline(evaluation),
    evaluation.warnings ?? [],
    <>
      {[...layerTable(evaluation), ...tokenTable(evaluation)].map(table)}
      {partsOf(evaluation).map(([name, own]) => details(own, name))}
    </>,
  );
}

function details(evaluation: Evaluation, name: string | undefined): JSX.Element {
  const { losses, words, thresholds, tags } = tablesOf(evaluation, name ? MAX_LAYER_TAGS : undefined);
  const cut = evaluation.tags.length > MAX_MATRIX_TAGS ? `, for the ${MAX_MATRIX_TAGS} commonest tags` : "";
  return (
    <>
      {name && <h1>{name}</h1>}
      <div>{[losses, words].map(table)}</div>
      <div>
        {chart(
          "Review curve",
          "Accuracy after you correct the least sure tokens first.",
          reviewCurve(evaluation),
        )}
        {chart(
          "Reliability",
          "The diagonal is ideal. Larger dots hold more tokens.",
          reliability(evaluation),
        )}
      </div>
      <div>
        {evaluation.tags.length > 0 &&
          chart(
            "Confusion matrix",
            `Tokens by written and suggested tag${cut}. Errors are red.`,
            confusions(evaluation),
          )}
      </div>
      <div>{[thresholds, tags].filter(({ rows }) => rows.length > 0).map(table)}</div>
    </>
  );
}

function reviewCurve({ review }: Evaluation): Plot.PlotOptions {
  return {
    grid: true,
    x: { label: "Tokens reviewed (%)", percent: true },
    y: {
      label: "Accuracy (%)",
      percent: true,
      domain: [Math.min(99, Math.floor(100 * review[0].accuracy)), 100],
    },
    marks: [Plot.line(review, { x: "reviewed", y: "accuracy", stroke: BLUE, strokeWidth: 2 })],
  };
}

function reliability({ calibration }: Evaluation): Plot.PlotOptions {
  const axis = { percent: true, domain: [0, 100] };
  return {
    grid: true,
    inset: 10,
    x: { ...axis, label: "Posterior (%)" },
    y: { ...axis, label: "Tokens right (%)" },
    r: { range: [2, 12] },
    marks: [
      Plot.line([0, 1], {
        x: (end: number) => end,
        y: (end: number) => end,
        strokeOpacity: 0.4,
        strokeDasharray: "4",
      }),
      Plot.dot(calibration.bins, {
        x: "posterior",
        y: "accuracy",
        r: "tokens",
        fill: BLUE,
        title: (bin: Evaluation["calibration"]["bins"][number]) =>
          `${bin.tokens} tokens, ${rate(bin.accuracy)} right`,
      }),
    ],
  };
}

function confusions({ tags, confusion }: Evaluation): Plot.PlotOptions {
  return matrix(
    tags.slice(0, MAX_MATRIX_TAGS).map(({ tag }) => tag),
    confusion.map(({ gold, tag, tokens }) => ({ row: gold, column: tag, tokens })),
    { row: "Written", column: "Suggested" },
  );
}
