import { measure } from "../hmm/paths.js";
import { type LikelySpan, NO_SPAN, SpanPosterior } from "../hmm/spans.js";
import { validLabelPath } from "./label-valid.js";
import type { LossFunction } from "./loss.js";

/** A span less probable than this counts as surely wrong, which is below the rounding of the sums. */
const NEGLIGIBLE = 1e-13;

/** The end of a path. */
interface Step {
  node: number;
  score: number;
  before?: Step;
}

/** The best paths, by their last node, whose last span starts at one token. */
interface Run {
  /** Those that start there, and end here or later. */
  spans: LikelySpan[];
  steps: Step[];
}

/**
 * A missed span costs r, the recall weight, and a wrong one 1 − r. So the expected loss is
 *
 *     r · E[number of spans] − Σ over the spans that are shown of (p(span | s) − (1 − r))
 *
 * and the decoder finds the possible path with the greatest sum. That is Viterbi with a run for each start of a span.
 */
export const span: LossFunction = {
  description: "Fewest wrong and missed entity spans. The recall weight says which of the two is worse.",

  decode(lattice, posterior, { recallWeight }, { roles }) {
    // Where tags mark no spans each token is one, and a wrong tag is both a wrong span and a missed one.
    if (!roles) return validLabelPath(lattice, posterior);
    const { columns, firstNode, tags, weights } = lattice;
    const odds = new SpanPosterior(lattice, posterior, roles);
    const wrongCost = 1 - recallWeight;

    const advance = (column: number, ends: Step[], isJoined: boolean): Step[] => {
      const steps: Step[] = [];
      for (let node = firstNode[column]; node < firstNode[column + 1]; node++) {
        let before: Step | undefined;
        for (const end of weights[node] > 0 ? ends : [])
          if (
            end.score > (before?.score ?? -Infinity) &&
            roles.joins(tags[end.node], tags[node]) === isJoined
          )
            if (lattice.edge(column, end.node, node) > 0) before = end;
        const charge = isJoined || roles.typeOf(tags[node]) === NO_SPAN ? 0 : wrongCost;
        if (before) steps.push({ node, score: before.score - charge, before });
      }
      return steps;
    };

    let runs: Run[] = [];
    /** The best paths whose last span earns nothing, wherever it starts, and the best of all if it ends here. */
    let [unearning, closed]: Step[][] = [[], [{ node: 0, score: 0 }]];
    for (let column = 1, token = 0; column < columns; column++, token++) {
      const entered = advance(column, closed, false);
      unearning = bestByNode([...entered, ...advance(column, unearning, true)]);
      for (const run of runs) run.steps = advance(column, run.steps, true);
      runs.push({ spans: token < odds.tokens ? odds.from(token, NEGLIGIBLE) : [], steps: entered });
      const earning = runs.flatMap(({ spans, steps }) =>
        steps.flatMap((step) => {
          const own = spans.find(
            ({ last, type }) => last === token && type === roles.typeOf(tags[step.node]),
          );
          return own ? { ...step, score: step.score + own.probability } : [];
        }),
      );
      closed = bestByNode([...unearning, ...earning]);
      runs = runs.filter(({ spans }) => spans.some(({ last }) => last > token));
    }

    const nodes: number[] = [];
    for (let step: Step | undefined = closed[0]; step; step = step.before) nodes.push(step.node);
    const expectedLoss = Math.max(0, recallWeight * odds.expectedCount() - closed[0].score);
    return { ...measure(lattice, posterior, nodes.reverse()), expectedLoss };
  },

  expectedLoss: ({ expectedWrong }) => expectedWrong,
};

/** In the order of the nodes. */
function bestByNode(steps: Step[]): Step[] {
  steps.sort((a, b) => a.node - b.node || b.score - a.score);
  return steps.filter(({ node }, index) => node !== steps[index - 1]?.node);
}
