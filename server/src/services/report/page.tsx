// What every report's page is made of.
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import type { JSX } from "preact";
import { renderToString } from "preact-render-to-string";
import type { Table } from "./tables.js";

export const MAX_MATRIX_TAGS = 25;
export const BLUE = "#3b82d0";
const MAX_LABEL = 20;
const STYLE = `
body { font: 14px/1.5 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.5rem; overflow-wrap: anywhere; } h2 { font-size: 1.1rem; margin: 1.6rem 0 0.4rem; }
main > div { display: flex; flex-wrap: wrap; gap: 0 3rem; } section { max-width: 100%; overflow-x: auto; }
p { margin: 0.3rem 0; } section p { margin-bottom: 0.7rem; opacity: 0.8; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.15rem 0.7rem; text-align: right; border-bottom: 1px solid #8884; }
tr > :first-child { padding-left: 0; } .words { text-align: left; } section svg { font-size: 11px; max-width: none !important; }`;

/** One page that needs no script and no other file. */
export function page(
  title: string,
  headline: string,
  warnings: readonly string[],
  content: JSX.Element,
): string {
  const html = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>{title}</title>
        <style dangerouslySetInnerHTML={{ __html: STYLE }} />
      </head>
      <body>
        <h1>{title}</h1>
        <p>{headline}</p>
        {warnings.map((warning) => (
          <p role="alert">
            <strong>{warning}</strong>
          </p>
        ))}
        <main>{content}</main>
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(html)}\n`;
}

export function chart(heading: string, note: string, options: Plot.PlotOptions): JSX.Element {
  const { document } = parseHTML("<html></html>");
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
}

export function table({ title, header, rows, words = 1 }: Table): JSX.Element {
  const row = (cells: string[], Cell: "th" | "td"): JSX.Element => (
    <tr>
      {cells.map((text, column) => (
        <Cell class={column < words ? "words" : undefined}>{text}</Cell>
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

/** The confusions among some tags. The commonest cells must come first. */
export function matrix(
  domain: string[],
  confusion: { row: string; column: string; tokens: number }[],
  labels: { row: string; column: string },
): Plot.PlotOptions {
  const cells = confusion.filter(({ row, column }) => domain.includes(row) && domain.includes(column));
  const errors = cells.filter(({ row, column }) => row !== column);
  const place = { x: "column", y: "row" };
  const margin = labelMargin(domain);
  const cellWidth = Math.max(34, 4 + 7 * confusion[0].tokens.toLocaleString("en").length);
  return {
    width: 1.5 * margin + cellWidth * Math.max(4, domain.length),
    marginRight: margin / 2,
    height: margin + 10 + 24 * Math.max(4, domain.length),
    marginLeft: margin,
    marginTop: margin,
    marginBottom: 10,
    x: { domain, tickFormat: shortLabel, axis: "top", label: labels.column, tickRotate: -45 },
    y: { domain, tickFormat: shortLabel, label: labels.row },
    opacity: { type: "sqrt", domain: [0, errors[0]?.tokens ?? 1], range: [0.05, 0.75] },
    marks: [
      Plot.cell(cells, {
        ...place,
        filter: (cell: (typeof cells)[number]) => cell.row === cell.column,
        fill: "#3b82d040",
      }),
      Plot.cell(errors, { ...place, fill: "#e5533d", fillOpacity: { value: "tokens", scale: true } }),
      Plot.text(cells, { ...place, text: "tokens" }),
    ],
  };
}

export function labelMargin(tags: readonly string[]): number {
  return 35 + 8 * Math.min(MAX_LABEL, Math.max(...tags.map((tag) => tag.length)));
}

export function shortLabel(tag: string): string {
  return tag.length > MAX_LABEL ? `${tag.slice(0, MAX_LABEL - 1)}…` : tag;
}
