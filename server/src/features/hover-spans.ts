// What the hover says of a token's span, and of the word lists.
import { spellMarking } from "../corpus/marking.js";
import type { Token } from "../corpus/sentence.js";
import type { Analysis, Located } from "../document/analysis.js";
import type { Model } from "../model/model.js";
import type { TaggedToken } from "../tagger/findings.js";
import { markingOf, wordsOf } from "../tagger/spans.js";
import { bar, type Markup } from "./hover-markup.js";
import { spanChoices } from "./stretches.js";

const MAX_ROWS = 4;
const MAX_TAGS = 3;
const MAX_MATCHES = 3;

/** The span beside its rivals. */
export function describeSpan(analysis: Analysis, found: Located, markup: Markup): string[] {
  const { text, strong, share } = markup;
  const span = found.tagged.span!;
  const rows = spanChoices(analysis, found, span).flatMap(({ marking, label, probability = 0 }, rank) => {
    const isShown = markingOf(marking) === markingOf(span);
    if (!isShown && (rank >= MAX_ROWS || probability === 0)) return [];
    const link = isShown && !span.isOpen ? "" : markup.confirm(spellMarking(marking));
    return [[isShown ? strong(label) : text(label), bar(probability), share(probability), link]];
  });
  return [
    `${strong(span.words)} ${span.isOpen ? "may be:" : "is confirmed. With it left open, the model would say:"}`,
    markup.table(rows, "llrl"),
  ];
}

export function tagsInBrief({ marginals }: TaggedToken, markup: Markup): string {
  const tags = marginals
    .slice(0, MAX_TAGS)
    .map(({ tag, probability }) => `${markup.text(tag)} ${markup.share(probability)}`);
  return `This token: ${tags.join(", ")}`;
}

/** The entries of the project's lists that take in a token. */
export function describeLists(
  model: Model,
  tokens: readonly Token[],
  token: number,
  { text, strong }: Markup,
): string[] {
  const matches = model.listedIn?.(tokens.map(({ form }) => form)) ?? [];
  const lines = matches
    .filter(({ first, last }) => first <= token && token <= last)
    .sort((a, b) => Number(a.isPart) - Number(b.isPart) || b.last - b.first - (a.last - a.first))
    .map(({ list, first, last, label, isUncased, isPart }) => {
      const words = `${isPart ? "a longer name with " : ""}${strong(wordsOf(tokens.slice(first, last + 1)))}`;
      return `${text(list.name)} lists ${words} as ${text(label)}${isUncased ? ", with other capitals" : ""}.`;
    });
  return lines.length > 0 ? [[...new Set(lines)].slice(0, MAX_MATCHES).join(" ")] : [];
}
