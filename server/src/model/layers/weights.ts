import { HASH_SEED, hashText } from "../../engine/hash.js";

/** A packed weight q stands for q · |q| / PACKING, so that small weights are kept more finely than large ones. */
const PACKING = 1600;
const NEGLIGIBLE = 0.025;
const [MIN_BITS, MAX_BITS] = [12, 22];

/** Weights that are found by a hash alone. The few that collide cost less than keeping keys would. */
export class Weights {
  readonly mask: number;
  /** The sum of the squared slopes so far, while the weights are being fitted. */
  private squares?: Float32Array;

  private constructor(readonly values: Float32Array) {
    this.mask = values.length - 1;
  }

  static withRoomFor(count: number): Weights {
    const bits = Math.max(MIN_BITS, Math.min(MAX_BITS, Math.ceil(Math.log2(count + 1))));
    return new Weights(new Float32Array(2 ** bits));
  }

  /** Models that share packed weights share these too, so they must not be changed. */
  static unpack(packed: Int8Array): Weights {
    let weights = unpacked.get(packed);
    if (weights) return weights;
    unpacked.set(packed, (weights = new Weights(new Float32Array(packed.length))));
    const { values } = weights;
    for (let cell = 0; cell < packed.length; cell++)
      values[cell] = (packed[cell] * Math.abs(packed[cell])) / PACKING;
    return weights;
  }

  at(hash: number): number {
    return this.values[hash & this.mask];
  }

  /** One step of AdaGrad down a slope. */
  step(hash: number, slope: number, rate: number): void {
    const squares = (this.squares ??= new Float32Array(this.values.length));
    const cell = hash & this.mask;
    this.values[cell] -= (rate * slope) / Math.sqrt(0.1 + (squares[cell] += slope * slope));
  }

  /** The same for the weights at `offsets` from each of the hashes, whose slopes are found by those offsets. */
  stepRows(hashes: ArrayLike<number>, offsets: readonly number[], slopes: Float64Array, rate: number): void {
    const { values, mask } = this;
    const squares = (this.squares ??= new Float32Array(values.length));
    for (let row = 0; row < hashes.length; row++) {
      for (let at = 0; at < offsets.length; at++) {
        const slope = slopes[offsets[at]];
        const cell = (hashes[row] + offsets[at]) & mask;
        values[cell] -= (rate * slope) / Math.sqrt(0.1 + (squares[cell] += slope * slope));
      }
    }
  }

  pack(): Int8Array {
    const { values } = this;
    const packed = new Int8Array(values.length);
    for (let cell = 0; cell < values.length; cell++) {
      const size = Math.abs(values[cell]);
      if (size > NEGLIGIBLE)
        packed[cell] = Math.sign(values[cell]) * Math.min(127, Math.round(Math.sqrt(size * PACKING)));
    }
    return packed;
  }
}

const unpacked = new WeakMap<Int8Array, Weights>();

/** A hash of two numbers whose every bit depends on both. Model files depend on it. */
export function pairHash(first: number, second: number): number {
  const hash = Math.imul(first ^ (first >>> 15), 0x2c1b3c6d) + Math.imul(second, 0x9e3779b1);
  const stirred = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return stirred ^ (stirred >>> 13);
}

export function nameHash(name: string): number {
  return pairHash(hashText(HASH_SEED, name), 0);
}

/** Visits the items `epochs` times, which need not be whole, each time in another order, which is the same on every run. */
export function inEpochs<T>(items: readonly T[], epochs: number, visit: (item: T) => void): void {
  const order = [...items];
  let random = 1;
  for (let epoch = 0; epoch < epochs; epoch++) {
    const last = Math.round(order.length * Math.max(0, epoch + 1 - epochs));
    for (let index = order.length - 1; index >= last; index--) {
      random = (random * 48271) % 0x7fffffff;
      const other = random % (index + 1);
      [order[index], order[other]] = [order[other], order[index]];
      visit(order[index]);
    }
  }
}
