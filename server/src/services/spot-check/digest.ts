import { createHash } from "../../libraries.js";

/** The first `length` hexadecimal digits of a hash of the parts. */
export function digestOf(length: number, ...parts: (string | number)[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, length);
}

/** Whole numbers below a bound, the same on every machine. With 52 bits, no corpus is large enough to see a bias. */
export function randomFrom(...seed: (string | number)[]): (below: number) => number {
  let count = 0;
  return (below) => parseInt(digestOf(13, ...seed, count++), 16) % below;
}
