import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import type { Agreement } from "../../tagger/agreement.js";
import type { Comparison } from "../compare/compare.js";
import { comparisonHeadline, detailsOf, layersIn, leftOutTable, overviewOf, sidesOf } from "./comparison.js";
import { BLUE, chart, labelMargin, matrix, MAX_MATRIX_TAGS, page, shortLabel, table } from "./page.js";
import { rate } from "./tables.js";

export function comparisonHtml(comparison: Comparison): string {
  const { annotators, warnings } = comparison;
  return page(
    `Comparison: ${annotators.join(", ")}`,
    comparisonHeadline(comparison),
    warnings,
    <>
      {overviewOf(comparison).map(table)}
      {layersIn(comparison).map(([name, own]) => details(own, annotators, name))}
      {leftOutTable(comparison).map(table)}
    </>,
  );
}

function details(own: Agreement, annotators: readonly string[], name: string | undefined): JSX.Element {
  const tags = own.tags.slice(0, MAX_MATRIX_TAGS);
  const cut = own.tags.length > tags.length ? `, for the ${tags.length} commonest tags` : "";
  const [row, column] = sidesOf(annotators);
  const cells = own.confusion.map(({ a, b, tokens }) => ({ row: a, column: b, tokens }));
  const domain = tags.map(({ tag }) => tag);
  // Lemmas are too many, and features too long, for an axis.
  const isDrawn = tags.length > 0 && name !== "LEMMA" && name !== "FEATS";
  return (
    <>
      {name && <h1>{name}</h1>}
      {isDrawn && (
        <div>
          {chart("Agreement by tag", `How often another annotator chose the same tag${cut}.`, bars(tags))}
          {chart(
            "Confusion matrix",
            `${own.pairs ? "Pairs of choices" : "Tokens"} by each side's tag${cut}. Disagreements are red.`,
            matrix(domain, cells, { row, column }),
          )}
        </div>
      )}
      <div>{detailsOf(own, annotators, name).map(table)}</div>
    </>
  );
}

function bars(tags: Agreement["tags"]): Plot.PlotOptions {
  const domain = tags.toSorted((a, b) => a.agreement - b.agreement).map(({ tag }) => tag);
  const place = { x: "agreement", y: "tag" };
  return {
    width: 360,
    height: 60 + 22 * tags.length,
    marginLeft: labelMargin(domain) - 20,
    marginRight: 55,
    x: { label: "Agreement (%)", percent: true, domain: [0, 100], grid: true, ticks: 5 },
    y: { domain, label: null, tickFormat: shortLabel },
    marks: [
      Plot.barX(tags, { ...place, fill: BLUE }),
      Plot.text(tags, {
        ...place,
        text: ({ agreement }: (typeof tags)[number]) => rate(agreement),
        textAnchor: "start",
        dx: 4,
      }),
    ],
  };
}
