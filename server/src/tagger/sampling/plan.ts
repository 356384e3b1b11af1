// Which tokens a spot check draws. The model's doubts only decide how narrow the interval is, never whether it holds.
import { isOpen, layersOf, type TaggedToken } from "../findings.js";
import { doubtOf } from "../progress.js";
import type { Stratum } from "./interval.js";

/** The share of the errors that the plan expects where the model sees no cause for doubt. */
const HEDGE = 0.25;
/** Two strata must promise an interval this much narrower than an even draw's. */
const WORTHWHILE = 0.95;
/** The shares of the corpus that may be called doubtful, and of the sample that may go to them. */
const SHARES = Array.from({ length: 30 }, (_, index) => (index + 1) / 40);
/** A written tag that the model doubts more than this was probably a person's choice, and is no likelier wrong. */
const MOST_WRITTEN_DOUBT = 0.2;

export interface Plan {
  /** One for an even draw, or the doubtful tokens and then the rest. */
  strata: Stratum[];
  /** The tokens' indexes, stratum after stratum. */
  order: Uint32Array;
}

/** The model's doubt of a token's tags. That of written tags is negative, since `planFor` weighs it otherwise. */
export function signedDoubtOf(tagged: TaggedToken): number {
  const cells = layersOf(tagged);
  return cells.some(isOpen) ? doubtOf(tagged) : Math.min(1, ...cells.map(({ posterior }) => posterior)) - 1;
}

export function planFor(signedDoubts: readonly number[], size: number): Plan {
  const tokens = signedDoubts.length;
  const sampled = Math.min(size, tokens);
  // Where most tokens are still open, the written ones are those that were reviewed. Elsewhere most were accepted unseen.
  const isAccepted = signedDoubts.reduce((count, doubt) => count + Number(doubt < 0), 0) > tokens / 2;
  const doubts = Float64Array.from(signedDoubts, (doubt) =>
    doubt >= 0 ? doubt : isAccepted ? Math.min(-doubt, MOST_WRITTEN_DOUBT) : 0,
  );
  const order = Uint32Array.from(doubts.keys()).sort((a, b) => doubts[b] - doubts[a] || a - b);
  let total = 0;
  const sums = Float64Array.from(order, (token) => (total += doubts[token]));

  let strata = [{ tokens, sampled }];
  let narrowest = WORTHWHILE * expectedWidth(strata, [total]);
  for (const cut of SHARES.map((share) => Math.ceil(share * tokens))) {
    const errors = (1 - HEDGE) * sums[cut - 1] + (HEDGE * total * cut) / tokens;
    for (const drawn of SHARES.map((share) => Math.round(share * sampled))) {
      const split = [
        { tokens: cut, sampled: drawn },
        { tokens: tokens - cut, sampled: sampled - drawn },
      ];
      if (split.some((each) => each.sampled < 2 || each.sampled > each.tokens)) continue;
      const width = expectedWidth(split, [errors, total - errors]);
      if (width < narrowest) [strata, narrowest] = [split, width];
    }
  }
  return { strata, order };
}

/** Each stratum's sample, as the tokens' indexes. `random` gives a whole number below its argument. */
export function drawBy({ strata, order }: Plan, random: (below: number) => number): number[][] {
  let start = 0;
  return strata.map(({ tokens, sampled }) => {
    // Floyd's algorithm.
    const chosen = new Set<number>();
    for (let last = tokens - sampled; last < tokens; last++) {
      const place = random(last + 1);
      chosen.add(chosen.has(place) ? last : place);
    }
    const members = order.subarray(start, (start += tokens));
    return Array.from(chosen, (place) => members[place]);
  });
}

/** Roughly the exact interval's width, in tokens. Where errors are few, it is set by the thinnest sample. */
function expectedWidth(strata: readonly Stratum[], errors: readonly number[]): number {
  const unseen = strata.map(({ tokens, sampled }) => tokens / sampled - 1);
  const variance = strata.reduce(
    (sum, { tokens }, index) => sum + unseen[index] * errors[index] * (1 - errors[index] / tokens),
    0,
  );
  const step = Math.max(...unseen);
  return 4 * Math.sqrt(variance + (step * step) / 2) + step;
}
