export const HASH_SEED = -2128831035;

/** One step of FNV-1a. Model files store these hashes, so the function is part of their format. */
export function mix(hash: i32, value: i32): i32 {
  return Math.imul(hash ^ value, 0x01000193);
}

/** Spreads a hash's upper bits, which are the well-mixed ones, over the lower bits that choose a slot. */
export function spread(hash: i32): i32 {
  return hash ^ (hash >>> 15);
}

export function hashText(hash: i32, text: string, start: i32 = 0, end: i32 = text.length): i32 {
  for (let index = start; index < end; index++) hash = mix(hash, text.charCodeAt(index));
  return mix(hash, -1);
}
