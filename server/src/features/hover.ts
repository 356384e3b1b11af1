import type { Hover, Position } from "vscode-languageserver";
import { glossesFor } from "../corpus/known-tags.js";
import { endOf } from "../corpus/sentence.js";
import type { Analysis } from "../document/analysis.js";
import { isCut } from "../document/window.js";
import { LOSS_NAMES } from "../loss/losses.js";
import type { Model } from "../model/model.js";
import { WRITE_TAG } from "../protocol.js";
import { percent } from "../tagger/audit.js";
import type { Decoding } from "../tagger/decode.js";
import type { TaggedToken } from "../tagger/findings.js";

/** More rows would push the rest of the hover out of its box. */
const MAX_ROWS = 5;
const BAR_CELLS = 12;

/** What the client can show. With links, each tag has one that confirms it. */
export type HoverStyle = "plain" | "markdown" | "links";

/** The token's marginals. */
export function hover(analysis: Analysis, position: Position, style: HoverStyle): Hover | null {
  const hasLinks = style === "links";
  const escape = style === "plain" ? (text: string) => text : escapeMarkdown;
  const strong = (text: string): string => (style === "plain" ? text : `**${escape(text)}**`);
  const found = analysis.tokenAt(position);
  if (!found) return null;
  const { document, tagging } = analysis;

  const { segment, index } = found;
  const { centre, decoded, window } = analysis.solve(segment);
  const model = decoded?.model ?? tagging.model;
  const tagged = centre.taggedTokens[index];
  const { token, cell } = tagged;
  const range = segment.locator().rangeOf(token.start, endOf(token));
  const link = (tag: string): string =>
    hasLinks && tag !== cell.tag
      ? ` [confirm](${commandUri(WRITE_TAG, [document.uri, document.version, range.start, tag])})`
      : "";

  const parts = [
    `${strong(token.form)} · ${model.describeForm(token.form)}${escape(countsOf(tagging.models.base, model, token.form))}`,
  ];
  if (cell.tag !== undefined)
    parts.push(`Confirmed as ${escape(cell.tag)}. With this tag left open, the model would say:`);
  if (tagged.marginals.length > 0) {
    const rows = rowsOf(tagged, glossesFor(model.tags));
    const gap = hasLinks ? "&emsp;" : "";
    const row = ([name, bar, share, gloss, tag]: Row): string =>
      style === "plain"
        ? [name.padEnd(8), bar.padEnd(BAR_CELLS), share.padStart(6), gloss].join(" ").trimEnd()
        : `| ${tag === tagged.tag ? strong(name) : escape(name)}${gap} | ${bar} | ${share.replace(/[<>]/, "\\$&")}${gap} | ${escape(gloss)}${gap} |${tag === undefined ? "" : link(tag)} |`;
    parts.push(
      [...(style === "plain" ? [] : ["| | | | | |", "|:--|:--|--:|:--|:--|"]), ...rows.map(row)].join("\n"),
    );
  }

  if (decoded) {
    const decoding = decoded.best(tagging);
    const picks = LOSS_NAMES.map((loss) => decoded.best({ ...tagging, loss }).tags[centre.first + index]);
    if (new Set(picks).size > 1) {
      parts.push(
        `The losses differ: ${LOSS_NAMES.map((loss, rank) => `${loss} picks ${strong(picks[rank]!)}`).join(", ")}.`,
      );
    }
    const subject = isCut(window) ? `The ${decoding.tags.length} tokens around this one` : "Sentence";
    parts.push(
      `${subject}: probability ${probabilityOf(decoding).replace(/^[<>]/, escape)} · expected loss ${decoding.expectedLoss.toFixed(2)} (${tagging.loss})`,
    );
  }
  return {
    contents: { kind: style === "plain" ? "plaintext" : "markdown", value: parts.join("\n\n") },
    range,
  };
}

type Row = [name: string, bar: string, share: string, gloss: string, tag?: string];

function rowsOf({ tag: shown, marginals }: TaggedToken, glosses: ReadonlyMap<string, string>): Row[] {
  const listed = marginals.filter(({ tag }, rank) => rank < MAX_ROWS || tag === shown);
  const rows = listed.map(({ tag, probability }): Row => [
    tag,
    bar(probability),
    percent(probability),
    glosses.get(tag) ?? "",
    tag,
  ]);
  const rest = marginals.filter((marginal) => !listed.includes(marginal));
  const restShare = percent(rest.reduce((sum, { probability }) => sum + probability, 0));
  return rest.length > 0 ? [...rows, [`${rest.length} more`, "", restShare, ""]] : rows;
}

/** How often the training data, and the user's own corpus, gave the word each tag. */
function countsOf(base: Model, adapted: Model, form: string): string {
  const trained = base.countsOf(form);
  const taught = Array.from(
    adapted.countsOf(form),
    ([tag, count]) => [tag, (count - (trained.get(tag) ?? 0)) / (adapted.data?.lessonWeight || 1)] as const,
  );
  const list = (counts: (readonly [string, number])[]): string => {
    const sorted = counts.filter(([, count]) => count > 0).sort((a, b) => b[1] - a[1]);
    return (
      sorted
        .slice(0, MAX_ROWS)
        .map(([tag, count]) => `${tag} ${count.toLocaleString("en")}`)
        .join(", ") + (sorted.length > MAX_ROWS ? ", …" : "")
    );
  };
  const [before, own] = [list([...trained]), list(taught)];
  return (before && `: ${before}`) + (own && ` · in your corpus: ${own}`);
}

function bar(probability: number): string {
  const eighths = Math.max(1, Math.round(8 * BAR_CELLS * probability));
  return "█".repeat(eighths >> 3) + ["", ..."▏▎▍▌▋▊▉"][eighths & 7];
}

function probabilityOf({ logProbability }: Decoding): string {
  if (logProbability === -Infinity) return "0 (impossible)";
  if (logProbability > Math.log(0.001)) return percent(Math.exp(logProbability));
  // By way of the logarithm, since a long sequence's probability is too small for a double.
  const exponent = Math.floor(logProbability / Math.LN10);
  return `${Math.exp(logProbability - exponent * Math.LN10).toFixed(1)}e${exponent}`;
}

/** A token such as `[x](command:…)` must stay text. */
function escapeMarkdown(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

/** VS Code decodes the query more than once, so no percent sign may be left after the first time. */
function commandUri(command: string, args: unknown[]): string {
  const query = encodeURIComponent(JSON.stringify(args).replaceAll("%", "\\u0025"));
  return `command:${command}?${query.replaceAll("(", "%28").replaceAll(")", "%29")}`;
}
