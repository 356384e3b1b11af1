import type { Position } from "vscode-languageserver";
import { interpolationSteps } from "../loss/losses.js";
import { mostProbablePaths, type Path } from "../hmm/paths.js";
import type { InspectedPath, Inspection } from "../protocol.js";
import type { Decoding } from "../tagger/tagger.js";
import type { Analysis } from "../document/analysis.js";
import { isCut } from "../document/window.js";

const MAX_TOKENS = 300;
const LIKELIEST = 5;

/** The lattice and the paths of the sentence at the cursor, or nothing where there is no path to show. */
export function inspect(analysis: Analysis, position: Position): Inspection | null {
  const { document, tagging } = analysis;
  const { tagger, loss, lambda } = tagging;
  const centre = document.segmentAt(position);
  const { parts, window, decoding } = analysis.solve(centre);
  const all = parts.flatMap(({ segment, taggedTokens }) => {
    const { positionAt } = segment.locator();
    return taggedTokens.map(({ token }) => ({ token, position: positionAt(token.start) }));
  });
  if (!decoding || !tagger.hasPath || all.length === 0) return null;

  const isBefore = ({ position: { line, character } }: (typeof all)[number]): boolean =>
    line < position.line ||
    (line === position.line && (document.format.layout !== "tok" || character <= position.character));
  const cursor = Math.max(0, all.findLastIndex(isBefore));
  const from = Math.max(0, Math.min(cursor - MAX_TOKENS / 2, all.length - MAX_TOKENS));
  const shown = all.slice(from, from + MAX_TOKENS);
  const isExcerpt = isCut(window) || shown.length < all.length;
  if (isExcerpt) {
    // A table has no way to start in mid-sequence.
    if (tagger.model.kind === "table") return null;
    const cutBefore = from > 0 || !parts[0].segment.opens;
    const cutAfter = from + shown.length < all.length || !parts[parts.length - 1].segment.closes;
    tagger.load({ ...tagger.sequenceOf(shown.map(({ token }) => token)), cutBefore, cutAfter });
  }

  const { lattice, posterior } = tagger;
  const described = (path: Path): InspectedPath => inspected(tagger.describe(path, loss, lambda));
  return {
    uri: document.uri,
    version: document.version,
    isExcerpt,
    cursor: cursor - from,
    tokens: shown.map(({ token, position }, index) => ({
      form: token.form,
      position,
      confirmed: token.tag,
      marginals: tagger.marginals(index).map(({ tag, probability }) => [tag, probability]),
    })),
    loss,
    lambda,
    paths: {
      sequence: inspected(tagger.decode("sequence", lambda)),
      label: inspected(tagger.decode("label", lambda)),
      "label-valid": inspected(tagger.decode("label-valid", lambda)),
    },
    steps: interpolationSteps(lattice, posterior).map(({ from, path }) => ({ from, path: described(path) })),
    likeliest: mostProbablePaths(lattice, posterior, LIKELIEST).map(described),
  };
}

function inspected({ tags, logProbability, expectedRight, impossible }: Decoding): InspectedPath {
  return {
    tags: tags as string[],
    probability: Math.exp(logProbability),
    expectedWrong: Math.max(0, tags.length - expectedRight),
    impossible,
  };
}
