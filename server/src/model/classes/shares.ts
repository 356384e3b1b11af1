import { CASINGS } from "../../engine/codes.js";
import { addCounts, idOf, totalOf } from "../../engine/look-up.js";
import type { Lexicon } from "../../engine/tables.js";

/** [tags] Each tag's share of a key's tokens, in any casing, if it has been tagged. */
export function sharesOf(lexicon: Lexicon, key: string): Float64Array | undefined {
  const id = idOf(lexicon, key);
  const total = totalOf(lexicon, id);
  if (total === 0) return undefined;
  const counts = new Float64Array(lexicon.tagCount);
  for (let casing = 0; casing < CASINGS; casing++) addCounts(lexicon, id, casing, counts);
  return counts.map((count) => count / total);
}

export function likeliest(shares: Float64Array): number {
  return shares.reduce((best, share, tag) => (share > shares[best] ? tag : best), 0);
}
