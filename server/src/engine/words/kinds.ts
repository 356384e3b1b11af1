// server/wasm/kinds.ts stands in for this file in WebAssembly.
import { Kind } from "../codes.js";

const KIND_PATTERNS: [RegExp, number][] = [
  [/\p{N}/u, Kind.Digit],
  [/[\p{M}\p{Lm}\p{Cf}]/u, Kind.Mark],
  [/\p{sc=Latin}/u, Kind.Latin],
  [/\p{sc=Han}/u, Kind.Han],
  [/\p{sc=Hangul}/u, Kind.Hangul],
  [/\p{sc=Hiragana}/u, Kind.Hiragana],
  [/\p{sc=Katakana}/u, Kind.Katakana],
  [/\p{L}/u, Kind.Letter],
  [/\p{So}/u, Kind.Picture],
];
/** By code point, filled as they are met. */
const kinds = new Int32Array(0x110000);

export function kindOf(code: number): number {
  return (kinds[code] ||=
    KIND_PATTERNS.find(([pattern]) => pattern.test(String.fromCodePoint(code)))?.[1] ?? code);
}
