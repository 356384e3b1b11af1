// How far annotators agree. Every rate is null where it is a share of nothing, as κ is where there is only one tag.
import { marksSpans, spansOf } from "../corpus/spans.js";

/** One annotator's tags for the sentences that all have. An open token has none. */
export type Tagged = readonly (readonly (string | undefined)[])[];

export interface Scores {
  /** Those that every annotator has tagged. */
  tokens: number;
  /** The share of them on which two annotators agree, as the mean over all pairs. */
  agreement: number | null;
  /** Cohen's for two annotators, and Fleiss's for more. */
  kappa: number | null;
  /** Krippendorff's, nominal, over the tokens that at least two have tagged. */
  alpha: number | null;
  /** Only for entity tags: the mean over all pairs, on the sentences that every annotator has finished. */
  spanF1?: number | null;
  spanSentences?: number;
}

export interface Agreement extends Scores {
  /** Of `tokens`, those on which not all agree. */
  disputed: number;
  /** The tokens that some annotators have tagged, and others have not. */
  partlyTagged: number;
  /** Each annotator's uses of a tag, and how often another who tagged the same token chose it too. */
  tags: { tag: string; tokens: number[]; agreement: number }[];
  /** Summed over all pairs, of which the earlier annotator chose `a`. The commonest come first. */
  confusion: { a: string; b: string; tokens: number }[];
  /** With more than two annotators, each pair by itself. They count from 0. */
  pairs?: (Scores & { a: number; b: number })[];
}

export function agreementOf(annotators: readonly Tagged[]): Agreement {
  const [uses, matches] = [annotators.map(() => new Counter()), new Counter()];
  const pairs = pairsAmong(annotators.length);
  const cells = new Map<string, Counter>();
  const coincidences = { values: new Counter(), same: 0 };
  let [tokens, disputed, partlyTagged] = [0, 0, 0];
  annotators[0].forEach((sentence, index) => {
    for (let token = 0; token < sentence.length; token++) {
      const given = annotators.map((each) => each[index][token]).filter((tag) => tag !== undefined);
      for (const tag of given.length > 1 ? given : []) {
        coincidences.values.add(tag);
        coincidences.same += (given.filter((other) => other === tag).length - 1) / (given.length - 1);
      }
      if (given.length < annotators.length) {
        partlyTagged += Number(given.length > 0);
        continue;
      }
      tokens++;
      disputed += Number(given.some((tag) => tag !== given[0]));
      given.forEach((tag, annotator) => uses[annotator].add(tag));
      for (const [a, b] of pairs) {
        if (!cells.has(given[a])) cells.set(given[a], new Counter());
        cells.get(given[a])!.add(given[b]);
        if (given[a] === given[b]) matches.add(given[a]);
      }
    }
  });

  const tags = [...new Set(uses.flatMap((each) => [...each.keys()]))].sort().map((tag) => {
    const counts = uses.map((each) => each.of(tag));
    return { tag, tokens: counts, agreement: (2 * matches.of(tag)) / ((uses.length - 1) * sum(counts)) };
  });
  const agreement = tokens === 0 ? null : sum(matches.values()) / (pairs.length * tokens);
  const byChance = sum(
    tags.map(({ tokens: counts }) =>
      counts.length === 2
        ? (counts[0] * counts[1]) / tokens ** 2
        : (sum(counts) / (counts.length * tokens)) ** 2,
    ),
  );
  const values = sum(coincidences.values.values());
  const unlikePairs = values ** 2 - sum([...coincidences.values.values()].map((count) => count ** 2));
  return {
    tokens,
    agreement,
    kappa: tags.length < 2 ? null : (agreement! - byChance) / (1 - byChance),
    alpha: unlikePairs === 0 ? null : 1 - ((values - 1) * (values - coincidences.same)) / unlikePairs,
    ...(marksSpans(tags.map(({ tag }) => tag)) && spanScores(annotators)),
    disputed,
    partlyTagged,
    tags: tags.sort((a, b) => sum(b.tokens) - sum(a.tokens)),
    confusion: [...cells]
      .flatMap(([a, row]) => Array.from(row, ([b, count]) => ({ a, b, tokens: count })))
      .sort((x, y) => y.tokens - x.tokens),
    pairs:
      pairs.length > 1
        ? pairs.map(([a, b]) => ({ a, b, ...scoresIn(agreementOf([annotators[a], annotators[b]])) }))
        : undefined,
  };
}

function scoresIn({ tokens, agreement, kappa, alpha, spanF1, spanSentences }: Scores): Scores {
  return { tokens, agreement, kappa, alpha, spanF1, spanSentences };
}

/** An open token may hide a span or its end, so a sentence that has one does not count. */
function spanScores(annotators: readonly Tagged[]): Pick<Scores, "spanF1" | "spanSentences"> {
  const finished = [...annotators[0].keys()].filter((index) =>
    annotators.every((each) => !each[index].includes(undefined)),
  );
  const spans = annotators.map(
    (each) =>
      new Set(
        finished.flatMap((index) =>
          spansOf(each[index]).map(({ first, last, type }) => `${index} ${first} ${last} ${type}`),
        ),
      ),
  );
  const scores = pairsAmong(spans.length)
    .filter(([a, b]) => spans[a].size + spans[b].size > 0)
    .map(
      ([a, b]) =>
        (2 * [...spans[a]].filter((span) => spans[b].has(span)).length) / (spans[a].size + spans[b].size),
    );
  return { spanF1: scores.length > 0 ? sum(scores) / scores.length : null, spanSentences: finished.length };
}

function pairsAmong(count: number): [number, number][] {
  const all = [...Array(count).keys()];
  return all.flatMap((a) => all.slice(a + 1).map((b): [number, number] => [a, b]));
}

function sum(numbers: Iterable<number>): number {
  return [...numbers].reduce((total, each) => total + each, 0);
}

class Counter extends Map<string, number> {
  of(key: string): number {
    return this.get(key) ?? 0;
  }

  add(key: string): void {
    this.set(key, this.of(key) + 1);
  }
}
