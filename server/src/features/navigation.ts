import type { Position } from "vscode-languageserver";
import type { Analysis, Work } from "../document/analysis.js";
import type { Segment } from "../document/document.js";
import { aroundFrom } from "../document/order.js";
import { LOSS_NAMES } from "../loss/losses.js";
import type { Found, Search } from "../protocol.js";
import { isSuggested, type TaggedToken } from "../tagger/findings.js";

/** Finds a token anywhere in the file, whether or not it has a diagnostic. Searches wrap around the end. */
export function find(analysis: Analysis, position: Position, search: Search): Work<Found | null> {
  if (search.target === "leastSure") return leastSure(analysis, search.above ?? -1);
  const among = search.target === "disagreement" ? disputedIn : uncertainIn;
  return nearest(analysis, position, search.target === "previous" ? -1 : 1, among);
}

function* nearest(
  analysis: Analysis,
  position: Position,
  direction: 1 | -1,
  among: (analysis: Analysis, segment: Segment) => TaggedToken[],
): Work<Found | null> {
  const home = analysis.document.segmentAt(position);
  const offset = analysis.tokenAt(position)?.tagged.token.start ?? home.locator().offsetAt(position);
  let isFirst = true;
  for (const segment of aroundFrom(analysis.document.segments, home, direction)) {
    const matches = among(analysis, segment).filter(
      ({ token }) => !isFirst || (token.start - offset) * direction > 0,
    );
    if (matches.length > 0) return found(segment, matches.at(direction === 1 ? 0 : -1)!);
    isFirst = false;
    yield;
  }
  return null;
}

function* leastSure(analysis: Analysis, above: number): Work<Found | null> {
  let best: Segment | undefined;
  let lowest = Infinity;
  for (const segment of analysis.document.segments) {
    for (const posterior of analysis.summary(segment).uncertain) {
      if (posterior > above && posterior < lowest) [best, lowest] = [segment, posterior];
    }
    yield;
  }
  if (!best) return null;
  const distance = ({ posterior }: TaggedToken): number => Math.abs(posterior - lowest);
  return found(best, uncertainIn(analysis, best).sort((a, b) => distance(a) - distance(b))[0]);
}

function uncertainIn(analysis: Analysis, segment: Segment): TaggedToken[] {
  if (analysis.summary(segment).uncertain.length === 0) return [];
  return analysis
    .view(segment)
    .findings.filter(({ code }) => code === "low-posterior")
    .map(({ tagged }) => tagged);
}

function disputedIn(analysis: Analysis, segment: Segment): TaggedToken[] {
  const { centre, decoded } = analysis.solve(segment);
  if (!decoded) return [];
  const { first, taggedTokens } = centre;
  const answers = LOSS_NAMES.map((loss) => decoded.best({ ...analysis.tagging, loss }).tags);
  return taggedTokens.filter(
    (tagged, index) =>
      isSuggested(tagged) && answers.some((tags) => tags[first + index] !== answers[0][first + index]),
  );
}

function found(segment: Segment, { token, posterior }: TaggedToken): Found {
  return { range: segment.locator().rangeOf(token.start, token.end), posterior };
}
