import { softmax } from "../../engine/words/guesser.js";

/** A sparse row of features for each word. Row r has the cells first[r] .. first[r + 1] - 1. */
export class Rows {
  readonly first = [0];
  readonly features: number[] = [];
  readonly values: number[] = [];
  /** The bound on the features' numbers. */
  width = 0;

  add(feature: number, value: number): void {
    this.features.push(feature);
    this.values.push(value);
    this.width = Math.max(this.width, feature + 1);
  }

  /** Adds counts as the square roots of their shares, which keeps a common word's row as long as a rare one's. */
  addShares(counts: ReadonlyMap<number, number>, total: number, weight: number): void {
    for (const [feature, count] of counts) this.add(feature, weight * Math.sqrt(count / total));
  }

  endRow(): void {
    this.first.push(this.features.length);
  }
}

export interface Sample {
  row: number;
  /** [tags] They sum to 1. */
  shares: Float64Array;
  weight: number;
}

/** Stopping early is the only regularisation. */
const EPOCHS = 10;
const RATE = 0.15;

/** A logistic regression from a word's rows, one in each of several tables, to its tag. */
export class Regression {
  /** [tables][features][tags] */
  private readonly weights: Float32Array[];
  private readonly scores: Float64Array;

  /** Fits it by gradient descent, in a fixed order. */
  constructor(
    private readonly tables: readonly Rows[],
    tagCount: number,
    samples: readonly Sample[],
  ) {
    this.weights = tables.map(({ width }) => new Float32Array(width * tagCount));
    this.scores = new Float64Array(tagCount);
    const order = [...samples];
    let random = 1;
    for (let epoch = 0; epoch < EPOCHS; epoch++) {
      for (let index = order.length - 1; index >= 0; index--) {
        random = (random * 48271) % 0x7fffffff;
        const other = random % (index + 1);
        [order[index], order[other]] = [order[other], order[index]];
        this.learn(order[index], RATE * (1 - epoch / EPOCHS));
      }
    }
  }

  /** [tags] The result is good until the next call. */
  predict(row: number): Float64Array {
    const scores = this.scores.fill(0);
    const { length } = scores;
    this.tables.forEach(({ first, features, values }, table) => {
      const weights = this.weights[table];
      for (let cell = first[row]; cell < first[row + 1]; cell++) {
        const [start, value] = [features[cell] * length, values[cell]];
        for (let tag = 0; tag < length; tag++) scores[tag] += weights[start + tag] * value;
      }
    });
    softmax(scores, 1);
    return scores;
  }

  private learn({ row, shares, weight }: Sample, rate: number): void {
    const steps = this.predict(row);
    const { length } = steps;
    for (let tag = 0; tag < length; tag++) steps[tag] = rate * weight * (shares[tag] - steps[tag]);
    this.tables.forEach(({ first, features, values }, table) => {
      const weights = this.weights[table];
      for (let cell = first[row]; cell < first[row + 1]; cell++) {
        const [start, value] = [features[cell] * length, values[cell]];
        for (let tag = 0; tag < length; tag++) weights[start + tag] += steps[tag] * value;
      }
    });
  }
}
