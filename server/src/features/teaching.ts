// The order of review that teaches a young model most.
import type { Analysis, Work } from "../document/analysis.js";
import type { Segment } from "../document/document.js";
import { wordNumber } from "../model/counts/words.js";

/** One of a segment's stops. */
interface Stop {
  segment: Segment;
  nth: number;
  posterior: number;
}

/** Each lesson has the file decoded again, so a search takes no more than this of the text that is still in doubt. */
const SAMPLE_TOKENS = 30_000;

/**
 * A lesson on a word settles most of its tokens, so this is a token of the word with the greatest summed doubt. It is the
 * one of median doubt, since the least sure is often an odd use. The `passed` words come after all others, in their order.
 */
export function* mostTeaching(analysis: Analysis, passed: readonly string[]): Work<Stop | undefined> {
  const doubts = new Map<number, number>();
  const sample: Segment[] = [];
  let sampled = 0;
  for (const segment of analysis.document.segments) {
    const { uncertain, uncertainWords, tokens } = analysis.summary(segment);
    uncertainWords.forEach((word, nth) => doubts.set(word, (doubts.get(word) ?? 0) + 1 - uncertain[nth]));
    if (uncertain.length > 0) {
      sample.push(segment);
      if ((sampled += tokens) >= SAMPLE_TOKENS) break;
    }
    yield;
  }
  passed.map(wordNumber).forEach((word, turn) => doubts.has(word) && doubts.set(word, -1 - turn));
  let [best, greatest] = [0, -Infinity];
  for (const [word, doubt] of doubts) if (doubt > greatest) [best, greatest] = [word, doubt];

  const stops: Stop[] = [];
  for (const segment of sample) {
    const { uncertain, uncertainWords } = analysis.summary(segment);
    uncertainWords.forEach(
      (word, nth) => word === best && stops.push({ segment, nth, posterior: uncertain[nth] }),
    );
  }
  return stops.sort((a, b) => a.posterior - b.posterior)[stops.length >> 1];
}
