import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import type { JSX } from "preact";
import { renderToString } from "preact-render-to-string";
import type { Evaluation } from "../../tagger/scores.js";
import {
  headline,
  layerTable,
  MAX_LAYER_TAGS,
  partsOf,
  rate,
  type Table,
  tablesOf,
  tokenTable,
} from "./tables.js";

const MAX_MATRIX_TAGS = 25;
const MAX_LABEL = 20;
const BLUE = "#3b82d0";
const STYLE = `
body { font: 14px/1.5 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.5rem; overflow-wrap: anywhere; } h2 { font-size: 1.1rem; margin: 1.6rem 0 0.4rem; }
main > div { display: flex; flex-wrap: wrap; gap: 0 3rem; } section { max-width: 100%; overflow-x: auto; }
p { margin: 0.3rem 0; } section p { margin-bottom: 0.7rem; opacity: 0.8; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.15rem 0.7rem; text-align: right; border-bottom: 1px solid #8884; }
tr > :first-child { text-align: left; padding-left: 0; } section svg { font-size: 11px; max-width: none !important; }`;

/** One page that needs no script and no other file. */
export function htmlReport(evaluation: Evaluation, title: string): string {
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>Evaluation: {title}</title>
        <style dangerouslySetInnerHTML={{ __html: STYLE }} />
      </head>
      <body>
        <h1>Evaluation: {title}</h1>
        <p>{headline(evaluation)}</p>
        {evaluation.warnings?.map((warning) => (
          <p role="alert">
            <strong>{warning}</strong>
          </p>
        ))}
        <main>
          {[...layerTable(evaluation), ...tokenTable(evaluation)].map(table)}
          {partsOf(evaluation).map(([name, own]) => details(own, name))}
        </main>
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
}

function details(evaluation: Evaluation, name: string | undefined): JSX.Element {
  const { document } = parseHTML("<html></html>");
  const { losses, words, thresholds, tags } = tablesOf(evaluation, name ? MAX_LAYER_TAGS : undefined);
  const cut = evaluation.tags.length > MAX_MATRIX_TAGS ? `, for the ${MAX_MATRIX_TAGS} commonest tags` : "";
  const chart = (heading: string, note: string, options: Plot.PlotOptions): JSX.Element => {
    const svg = Plot.plot({
      document,
      width: 440,
      height: 340,
      marginLeft: 50,
      marginBottom: 40,
      ariaLabel: heading,
      ...options,
    });
    return (
      <section>
        <h2>{heading}</h2>
        <p>{note}</p>
        <div dangerouslySetInnerHTML={{ __html: svg.outerHTML }} />
      </section>
    );
  };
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
            matrix(evaluation),
          )}
      </div>
      <div>{[thresholds, tags].filter(({ rows }) => rows.length > 0).map(table)}</div>
    </>
  );
}

function table({ title, header, rows }: Table): JSX.Element {
  const row = (cells: string[], Cell: "th" | "td"): JSX.Element => (
    <tr>
      {cells.map((text) => (
        <Cell>{text}</Cell>
      ))}
    </tr>
  );
  return (
    <section>
      <h2>{title}</h2>
      <table>{[row(header, "th"), ...rows.map((cells) => row(cells, "td"))]}</table>
    </section>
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

function matrix({ tags, confusion }: Evaluation): Plot.PlotOptions {
  const domain = tags.slice(0, MAX_MATRIX_TAGS).map(({ tag }) => tag);
  const cells = confusion.filter(({ gold, tag }) => domain.includes(gold) && domain.includes(tag));
  const errors = cells.filter(({ gold, tag }) => gold !== tag);
  const place = { x: "tag", y: "gold" };
  const margin = 35 + 8 * Math.min(MAX_LABEL, Math.max(...domain.map((tag) => tag.length)));
  const tickFormat = (tag: string): string =>
    tag.length > MAX_LABEL ? `${tag.slice(0, MAX_LABEL - 1)}…` : tag;
  const cellWidth = Math.max(34, 4 + 7 * confusion[0].tokens.toLocaleString("en").length);
  return {
    width: 1.5 * margin + cellWidth * Math.max(4, domain.length),
    marginRight: margin / 2,
    height: margin + 10 + 24 * Math.max(4, domain.length),
    marginLeft: margin,
    marginTop: margin,
    marginBottom: 10,
    x: { domain, tickFormat, axis: "top", label: "Suggested", tickRotate: -45 },
    y: { domain, tickFormat, label: "Written" },
    opacity: { type: "sqrt", domain: [0, errors[0]?.tokens ?? 1], range: [0.05, 0.75] },
    marks: [
      Plot.cell(cells, {
        ...place,
        filter: (cell: (typeof cells)[number]) => cell.gold === cell.tag,
        fill: "#3b82d040",
      }),
      Plot.cell(errors, { ...place, fill: "#e5533d", fillOpacity: { value: "tokens", scale: true } }),
      Plot.text(cells, { ...place, text: "tokens" }),
    ],
  };
}
