// The words for the model's estimate, which the status bar and the Review view share.
import type { Estimate } from "../../../server/src/protocol.js";

const number = (value: number, digits = 0): string =>
  value.toLocaleString("en", { maximumFractionDigits: digits });
const percent = (share: number, digits: number): string => `${number(100 * share, digits)}%`;

export function errorsLeft({ expectedErrors }: Estimate): string {
  const count = number(expectedErrors, expectedErrors < 9.5 ? 1 : 0);
  return `${count} error${count === "1" ? "" : "s"}`;
}

export function wayToGoal({ reviews, goal }: Estimate): string {
  return `${number(reviews)} review${reviews === 1 ? "" : "s"} to ${percent(goal, 3)}`;
}

/** `inForce` is the confidence threshold, above which the review keys do not stop. */
export function explainEstimate(estimate: Estimate, inForce: number): string {
  const { tokens, expectedErrors, reviews, goal, threshold } = estimate;
  const needed = Math.ceil(1000 * threshold) / 1000;
  return [
    `An estimate: the model expects ${errorsLeft(estimate)} among its suggestions, so that ${percent(1 - expectedErrors / tokens, 1)} of the tokens are right.`,
    reviews === 0
      ? `That meets the goal of ${percent(goal, 3)} (tagsure.goal).`
      : `It would take about ${wayToGoal(estimate).replace(" to ", ", least sure first, to reach ")} (tagsure.goal).`,
    needed > inForce && `For the review keys to stop at them all, set the confidence threshold to ${needed}.`,
    "It takes written tags as right, and is usually too hopeful. A spot check measures the error rate.",
  ]
    .filter(Boolean)
    .join("\n");
}
