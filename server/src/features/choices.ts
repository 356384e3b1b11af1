import { type CompletionItem, CompletionItemKind, type Position } from "vscode-languageserver";
import { glossesFor } from "../corpus/known-tags.js";
import type { Analysis } from "../document/analysis.js";
import type { Choice, TokenInfo } from "../protocol.js";
import { percent } from "../tagger/audit.js";
import type { Marginal } from "../tagger/decode.js";
import { contextOf } from "../tagger/findings.js";

/** The token at the cursor, with every tag ranked for it. */
export function tokenInfo(analysis: Analysis, position: Position): TokenInfo | null {
  const found = analysis.tokenAt(position);
  if (!found) return null;
  const { token, cell, tag, marginals } = analysis.solve(found.segment).centre.taggedTokens[found.index];
  const { rangeOf, positionAt } = found.segment.locator();
  const { version, format } = analysis.document;
  return {
    version,
    range: rangeOf(token.start, token.end),
    hintAt: positionAt(cell.end),
    isRow: format.layout !== "tok" || format.multiline,
    form: token.form,
    context: contextOf(analysis.view(found.segment).taggedTokens, found.index),
    tag,
    written: cell.tag ?? cell.foreignTag,
    choices: choicesOf(analysis, marginals),
  };
}

/** The tags by posterior, where the cursor stands after an inline separator or in a tag's cell. */
export function completions(analysis: Analysis, position: Position): CompletionItem[] {
  const found = analysis.tokenAt(position);
  if (!found) return [];
  const { segment, index, tagged } = found;
  const { token, cell } = tagged;
  const { suffixes, separator } = analysis.document.format;
  const locator = segment.locator();
  const offset = locator.offsetAt(position);
  let asked = token;
  let start = cell.start;
  if (suffixes) {
    // A tag that is half typed reads as part of the word, so the word is decoded again without it.
    const cut = segment.text.lastIndexOf(separator, offset - 1);
    if (cut <= token.start || segment.text[cut - 1] === "\\") return [];
    start = cut + 1;
    const form = segment.text.slice(token.start, cut).replaceAll(`\\${separator}`, () => separator);
    asked = { ...token, form, cells: [{ ...cell, tag: undefined }] };
  } else if (cell.prefix !== "" || offset < cell.start || offset > cell.end) {
    return [];
  }
  const { centre } = analysis.solve(segment, (each, tokens) => {
    if (each === segment) tokens[index] = asked;
  });
  const { marginals } = centre.taggedTokens[index];
  const range = locator.rangeOf(start, cell.end);
  const isBlank = segment.text.slice(start, cell.end) === "_";
  return choicesOf(analysis, marginals).map(({ tag, probability, gloss }, rank) => ({
    label: tag,
    kind: CompletionItemKind.EnumMember,
    detail: gloss ? `${probability} · ${gloss}` : probability,
    labelDetails: { detail: `  ${probability}`, description: gloss },
    sortText: String(rank).padStart(4, "0"),
    filterText: isBlank ? `_${tag}` : tag,
    preselect: rank === 0,
    textEdit: { range, newText: cell.syntax.spell(tag) },
  }));
}

function choicesOf({ tagging }: Analysis, marginals: readonly Marginal[]): Choice[] {
  const { tags } = tagging.model;
  const glosses = glossesFor(tags);
  const probabilities = new Map(marginals.map(({ tag, probability }) => [tag, probability]));
  return [...new Set([...probabilities.keys(), ...tags])].map((tag) => ({
    tag,
    probability: percent(probabilities.get(tag) ?? 0),
    gloss: glosses.get(tag),
  }));
}
