import type { Posterior } from "../hmm/forward-backward.js";
import type { Lattice } from "../hmm/lattice.js";
import { bestMixedPath, labelPath, mostProbablePath, type Path } from "../hmm/paths.js";

export const LOSSES = ["sequence", "label", "label-valid", "interpolated"] as const;
export type Loss = (typeof LOSSES)[number];

/** The sequence with the least expected loss. The lattice must have a possible path. */
export function decode(lattice: Lattice, posterior: Posterior, loss: Loss, lambda: number): Path {
  if (loss === "sequence" || (loss === "interpolated" && lambda === 1)) {
    return mostProbablePath(lattice, posterior);
  }
  const label = labelPath(lattice, posterior);
  if (loss === "label") return label;
  if (loss === "label-valid") return possibleLabelPath(lattice, posterior, label);

  // A sequence with over half of the probability is the most probable one too, so it wins at every λ.
  if (label.logProbability > -Math.LN2) return label;
  let best = label;
  searchHull(
    lattice,
    posterior,
    label,
    (path) => {
      if (gain(path, lambda) > gain(best, lambda)) best = path;
    },
    (likelier, righter) =>
      lambda * Math.exp(likelier.logProbability) + (1 - lambda) * righter.expectedRight > gain(best, lambda),
  );
  return best;
}

/**
 * A probability that a sequence must reach to beat the label decoder's under the interpolated loss. Any other
 * sequence gives up at least the narrowest lead that a token's best marginal has over its second.
 */
export function probabilityToWin(
  { columns, firstNode }: Lattice,
  { marginals }: Posterior,
  lambda: number,
): number {
  let narrowest = 1;
  for (let column = 1; column < columns - 1; column++) {
    let best = 0;
    let second = 0;
    for (let node = firstNode[column]; node < firstNode[column + 1]; node++) {
      second = Math.max(second, Math.min(best, marginals[node]));
      best = Math.max(best, marginals[node]);
    }
    narrowest = Math.min(narrowest, best - second);
  }
  return lambda === 0 ? Infinity : (narrowest * (1 - lambda)) / lambda;
}

export function expectedLoss(path: Path, loss: Loss, lambda: number): number {
  const weight = loss === "sequence" ? 1 : loss === "interpolated" ? lambda : 0;
  const wrong = Math.max(0, path.nodes.length - 2 - path.expectedRight);
  return weight * (1 - Math.exp(path.logProbability)) + (1 - weight) * wrong;
}

/** Every answer of the interpolated decoder, each with the λ from which it holds, from λ = 0 up. */
export function interpolationSteps(lattice: Lattice, posterior: Posterior): { from: number; path: Path }[] {
  const label = labelPath(lattice, posterior);
  const candidates: Path[] = [];
  searchHull(
    lattice,
    posterior,
    label,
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

const TOLERANCE = 1e-12;

function gain(path: Path, lambda: number): number {
  return lambda * Math.exp(path.logProbability) + (1 - lambda) * path.expectedRight;
}

function possibleLabelPath(lattice: Lattice, posterior: Posterior, label: Path): Path {
  return label.logProbability > -Infinity ? label : bestMixedPath(lattice, posterior, 0, 1);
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
  label: Path,
  visit: (path: Path) => void,
  mayImprove: (likelier: Path, righter: Path) => boolean,
): void {
  const stretches = [[mostProbablePath(lattice, posterior), possibleLabelPath(lattice, posterior, label)]];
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
