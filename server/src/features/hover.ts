import type { Hover, Position } from "vscode-languageserver";
import { glossesFor } from "../corpus/known-tags.js";
import { endOf } from "../corpus/sentence.js";
import type { Analysis } from "../document/analysis.js";
import { isCut } from "../document/window.js";
import { LOSS_NAMES } from "../loss/losses.js";
import { WRITE_TAG } from "../protocol.js";
import { percent } from "../tagger/audit.js";
import type { Decoding } from "../tagger/decode.js";
import type { TaggedToken } from "../tagger/findings.js";

/** More rows would push the rest of the hover out of its box. */
const MAX_ROWS = 5;
const BAR_CELLS = 12;

/** The token's marginals. With `hasLinks`, each tag is a link that confirms it. */
export function hover(analysis: Analysis, position: Position, hasLinks: boolean): Hover | null {
  const found = analysis.tokenAt(position);
  if (!found) return null;
  const { document, tagging } = analysis;
  const { model } = tagging;
  const { segment, index } = found;
  const { centre, decoded, window } = analysis.solve(segment);
  const tagged = centre.taggedTokens[index];
  const { token, cell } = tagged;
  const range = segment.locator().rangeOf(token.start, endOf(token));
  const link = (tag: string): string =>
    hasLinks && tag !== cell.tag
      ? ` [confirm](${commandUri(WRITE_TAG, [document.uri, document.version, range.start, tag])})`
      : "";

  const parts = [`**${escape(token.form)}** · ${model.describeForm(token.form)}`];
  if (cell.tag !== undefined)
    parts.push(`Confirmed as ${escape(cell.tag)}. With this tag left open, the model would say:`);
  if (tagged.marginals.length > 0)
    parts.push(table(tagged, glossesFor(model.tags), link, hasLinks ? "&emsp;" : ""));

  if (decoded) {
    const decoding = decoded.best(tagging);
    const picks = LOSS_NAMES.map((loss) => decoded.best({ ...tagging, loss }).tags[centre.first + index]);
    if (new Set(picks).size > 1) {
      parts.push(
        `The losses differ: ${LOSS_NAMES.map((loss, rank) => `${loss} picks **${escape(picks[rank]!)}**`).join(", ")}.`,
      );
    }
    const subject = isCut(window) ? `The ${decoding.tags.length} tokens around this one` : "Sentence";
    parts.push(
      `${subject}: probability ${probabilityOf(decoding)} · expected loss ${decoding.expectedLoss.toFixed(2)} (${tagging.loss})`,
    );
  }
  return { contents: { kind: "markdown", value: parts.join("\n\n") }, range };
}

function table(
  { tag: shown, marginals }: TaggedToken,
  glosses: ReadonlyMap<string, string>,
  link: (tag: string) => string,
  /** A rendered table has no space between its columns. */
  gap: string,
): string {
  const listed = marginals.filter(({ tag }, rank) => rank < MAX_ROWS || tag === shown);
  const rows = listed.map(({ tag, probability }) => {
    const name = tag === shown ? `**${escape(tag)}**` : escape(tag);
    return `| ${name}${gap} | ${bar(probability)} | ${escapeAngles(percent(probability))}${gap} | ${escape(glosses.get(tag) ?? "")}${gap} |${link(tag)} |`;
  });
  const rest = marginals.filter((marginal) => !listed.includes(marginal));
  const restShare = percent(rest.reduce((sum, { probability }) => sum + probability, 0));
  if (rest.length > 0) rows.push(`| ${rest.length} more | | ${escapeAngles(restShare)}${gap} | | |`);
  return ["| | | | | |", "|:--|:--|--:|:--|:--|", ...rows].join("\n");
}

function bar(probability: number): string {
  const eighths = Math.max(1, Math.round(8 * BAR_CELLS * probability));
  return "█".repeat(eighths >> 3) + ["", ..."▏▎▍▌▋▊▉"][eighths & 7];
}

function probabilityOf({ logProbability }: Decoding): string {
  if (logProbability === -Infinity) return "0 (impossible)";
  if (logProbability > Math.log(0.001)) return escapeAngles(percent(Math.exp(logProbability)));
  // By way of the logarithm, since a long sequence's probability is too small for a double.
  const exponent = Math.floor(logProbability / Math.LN10);
  return `${Math.exp(logProbability - exponent * Math.LN10).toFixed(1)}e${exponent}`;
}

/** A token such as `[x](command:…)` must stay text. */
function escape(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

function escapeAngles(text: string): string {
  return text.replace(/[<>]/, "\\$&");
}

/** VS Code decodes the query more than once, so no percent sign may be left after the first time. */
function commandUri(command: string, args: unknown[]): string {
  const query = encodeURIComponent(JSON.stringify(args).replaceAll("%", "\\u0025"));
  return `command:${command}?${query.replaceAll("(", "%28").replaceAll(")", "%29")}`;
}
