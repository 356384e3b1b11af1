import type { Posterior } from "../hmm/forward-backward.js";
import type { Lattice } from "../hmm/lattice.js";
import { bestMixedPath, labelPath, mostProbablePath, type Path } from "../hmm/paths.js";
import { validLabelPath } from "./label-valid.js";
import type { LossFunction } from "./loss.js";

const TOLERANCE = 1e-12;
/** Below this log probability the sequence loss cannot tell any two paths apart. */
const NEGLIGIBLE = -40;
/** Room, in the logarithm, for what a window's cut ends do to its probabilities. */
const SLACK = 10;

export const interpolated: LossFunction = {
  description: "A mix of whole-sentence and per-token loss, weighted by λ.",

  decode(lattice, posterior, { lambda }) {
    if (lambda === 1) return mostProbablePath(lattice, posterior);
    let best = labelPath(lattice, posterior);
    // A sequence with over half of the probability is the most probable one too, so it wins at every λ.
    if (best.logProbability > -Math.LN2) return best;
    searchHull(
      lattice,
      posterior,
      (path) => {
        if (gain(path, lambda) > gain(best, lambda)) best = path;
      },
      (likelier, righter) =>
        lambda * Math.exp(likelier.logProbability) + (1 - lambda) * righter.expectedRight >
        gain(best, lambda),
    );
    return best;
  },

  expectedLoss: ({ probability, expectedWrong }, { lambda }) =>
    lambda * (1 - probability) + (1 - lambda) * expectedWrong,

  // The mix weighs the whole sequence's probability, which is at most the window's.
  holdsInWindow(lattice, posterior, { lambda }) {
    if (lambda === 1) return true;
    const { logProbability, nodes } = mostProbablePath(lattice, posterior);
    const toWin = Math.log(probabilityToWin(lattice, posterior, lambda));
    if (logProbability < Math.max(NEGLIGIBLE, toWin - SLACK)) return true;
    return labelPath(lattice, posterior).nodes.every((node, column) => node === nodes[column]);
  },
};

/**
 * A probability that a sequence must reach to beat the label decoder's under the interpolated loss. Any other
 * sequence gives up at least the narrowest lead that a token's best marginal has over its second.
 */
export function probabilityToWin(
  { columns, firstNode }: Lattice,
  { gains }: Posterior,
  lambda: number,
): number {
  let narrowest = 1;
  for (let column = 1; column < columns - 1; column++) {
    let best = 0;
    let second = 0;
    for (let node = firstNode[column]; node < firstNode[column + 1]; node++) {
      second = Math.max(second, Math.min(best, gains[node]));
      best = Math.max(best, gains[node]);
    }
    narrowest = Math.min(narrowest, best - second);
  }
  return lambda === 0 ? Infinity : (narrowest * (1 - lambda)) / lambda;
}

/** Every answer of the interpolated decoder, each with the λ from which it holds, from λ = 0 up. */
export function interpolationSteps(lattice: Lattice, posterior: Posterior): { from: number; path: Path }[] {
  const label = labelPath(lattice, posterior);
  const candidates: Path[] = [];
  searchHull(
    lattice,
    posterior,
    (path) => candidates.push(path),
    () => true,
  );
  // Each gain is a line in λ. Walk along their upper envelope.
  const steps = [{ from: 0, path: label }];
  for (;;) {
    const { from, path: current } = steps[steps.length - 1];
    const [next] = candidates
      .filter((path) => path.logProbability > current.logProbability + TOLERANCE)
      .map((path) => {
        const lost = current.expectedRight - path.expectedRight;
        const won = Math.exp(path.logProbability) - Math.exp(current.logProbability);
        return { from: lost > 0 ? Math.max(from, lost / (lost + won)) : from, path };
      })
      .sort((a, b) => a.from - b.from || b.path.logProbability - a.path.logProbability);
    if (!next) return steps;
    steps.push(next);
  }
}

function gain(path: Path, lambda: number): number {
  return lambda * Math.exp(path.logProbability) + (1 - lambda) * path.expectedRight;
}

/**
 * Visits the possible paths that can minimise the interpolated loss.
 *
 * Give each path the point x = ln p(c | s), h = Σᵢ p(cᵢ | s). The gain λ·eˣ + (1 − λ)·h is convex and
 * increasing, so the best path is a vertex of the points' upper-right convex hull. Both x and h add up
 * along a path, so one Viterbi pass finds the point that is farthest above the chord between two vertices.
 */
function searchHull(
  lattice: Lattice,
  posterior: Posterior,
  visit: (path: Path) => void,
  mayImprove: (likelier: Path, righter: Path) => boolean,
): void {
  const stretches = [[mostProbablePath(lattice, posterior), validLabelPath(lattice, posterior)]];
  stretches[0].forEach((path) => visit(path));
  for (let stretch = stretches.pop(); stretch; stretch = stretches.pop()) {
    const [likelier, righter] = stretch;
    const run = likelier.logProbability - righter.logProbability;
    const rise = righter.expectedRight - likelier.expectedRight;
    if (run <= TOLERANCE || rise <= TOLERANCE || !mayImprove(likelier, righter)) continue;
    const slope = rise / run;
    const found = bestMixedPath(lattice, posterior, slope, 1);
    const height =
      slope * (found.logProbability - righter.logProbability) + found.expectedRight - righter.expectedRight;
    if (height <= TOLERANCE * lattice.columns * (1 + slope)) continue;
    visit(found);
    stretches.push([found, righter], [likelier, found]);
  }
}
