// The order of review that teaches a young model most.
import type { Analysis, Work } from "../document/analysis.js";
import type { Segment } from "../document/document.js";
import { wordNumber } from "../model/counts/words.js";

/** One of a segment's stops. */
interface Stop {
  segment: Segment;
  nth: number;
}

interface DoubtedWord {
  /** The sum over its stops, and how many they are. */
  doubt: number;
  stops: number;
  first: Stop;
}

/** Each lesson has the file decoded again, so a search takes no more than this of the text that is still in doubt. */
const SAMPLE_TOKENS = 30_000;

/**
 * A token of the word on which a lesson would settle the most doubt. It is the one of median doubt, since the least sure is
 * often an odd use. The `passed` words come after all others, in their order.
 */
export function* mostTeaching(analysis: Analysis, passed: readonly string[]): Work<Stop | undefined> {
  const words = new Map<number, DoubtedWord>();
  const sample: Segment[] = [];
  let sampled = 0;
  for (const segment of analysis.document.segments) {
    const { uncertain, uncertainWords, tokens } = analysis.summary(segment);
    uncertainWords.forEach((number, nth) => {
      if (!words.has(number)) words.set(number, { doubt: 0, stops: 0, first: { segment, nth } });
      const word = words.get(number)!;
      word.doubt += 1 - uncertain[nth];
      word.stops++;
    });
    if (uncertain.length > 0) {
      sample.push(segment);
      if ((sampled += tokens) >= SAMPLE_TOKENS) break;
    }
    yield;
  }
  // Of a word that was passed in two casings, the later counts.
  const last = [...new Set(passed.map(wordNumber).reverse())].filter((number) => words.has(number));
  for (const number of last) words.delete(number);
  const chosen = (yield* bestOf(analysis, words)) ?? last.at(-1)!;

  const stops = sample.flatMap((segment) => {
    const { uncertain, uncertainWords } = analysis.summary(segment);
    if (!uncertainWords.includes(chosen)) return [];
    return uncertain.flatMap((posterior, nth) =>
      uncertainWords[nth] === chosen ? { segment, nth, posterior } : [],
    );
  });
  return stops.sort((a, b) => a.posterior - b.posterior)[stops.length >> 1];
}

/** A lesson settles its own token, and the word's others the less, the more often the model has seen the word. */
function* bestOf(analysis: Analysis, words: ReadonlyMap<number, DoubtedWord>): Work<number | undefined> {
  let best: number | undefined;
  let greatest = -1;
  for (const [number, { doubt, stops, first }] of [...words].sort(([, a], [, b]) => b.doubt - a.doubt)) {
    if (doubt <= greatest) break;
    const { form } = analysis.view(first.segment).stops[first.nth].token;
    const seen = [...analysis.tagging.model.countsOf(form).values()].reduce((sum, count) => sum + count, 0);
    const own = doubt / stops;
    const gain = own + (doubt - own) / (1 + seen) ** 2;
    if (gain > greatest) [best, greatest] = [number, gain];
    yield;
  }
  return best;
}
