// A tokeniser's file holds these hashes, so a change here, or in any feature, needs a new version of it.

/** Hashes have 30 bits, which a map holds without boxing. */
export const HASH_LIMIT = 2 ** 30;

export function mix(a: number, b: number): number {
  const hash = Math.imul(Math.imul(a, 0x2c1b3c6d) ^ (a >>> 15) ^ Math.imul(b + 1, 0x297a2d39), 0x85ebca6b);
  return (hash ^ (hash >>> 16)) & (HASH_LIMIT - 1);
}

export function hashOf(text: string): number {
  let hash = 7;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash;
}
