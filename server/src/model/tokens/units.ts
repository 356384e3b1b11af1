// Units are what tokens are made of: an address, a run of letters or digits, or any other single character.
import { addressesIn } from "../../corpus/prose/addresses.js";
import { hashOf, mix } from "./hash.js";

export interface Unit {
  start: number;
  end: number;
  /** The characters between it and the unit before. */
  spaces: number;
  /** An index into `KINDS`, or `ADDRESS`. */
  kind: number;
  /** The hash of its folded text. */
  key: number;
  /** Its case, or how many digits it has, or for a mark its key. */
  shape: number;
  /** The hash of its last two characters. */
  ending: number;
}

/** The first that fits is a character's kind. */
const KINDS = [
  /\p{Nd}/u,
  /\p{sc=Han}/u,
  /\p{sc=Hiragana}/u,
  /[\p{sc=Katakana}ー]/u,
  /(?=\p{L})[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/u,
  /\p{Lo}/u,
  /\p{L}/u,
  /[\p{Sentence_Terminal}…]/u,
  /["\p{Pi}\p{Pf}„]/u,
  /\p{Ps}/u,
  /\p{Pe}/u,
  /\p{Pd}/u,
  /\p{P}/u,
  /./su,
];
export const [DIGIT, LETTER, STOP, QUOTE, OPENER, CLOSER, ADDRESS] = [0, 6, 7, 8, 9, 10, KINDS.length];
export const Shape = { Lower: 1, Capital: 2, Upper: 3, Initial: 4, Uncased: 5 } as const;

/** Stands for what lies beyond either end of a text. */
export const EDGE: Unit = { start: 0, end: 0, spaces: 1, kind: ADDRESS + 1, key: 0, shape: 0, ending: 0 };

/** A character with all that clings to it: accents, invisible marks, and the rest of an emoji or a flag. */
const CHARACTER =
  /\p{Cf}{0,64}(?:\p{RI}{2}|\S)(?:\u200d\p{Extended_Pictographic}|[\p{M}\p{Cf}\p{Emoji_Modifier}]){0,64}/gu;
const ASCII_KINDS = Array.from({ length: 128 }, (_, code) => kindOf(String.fromCharCode(code)));

/** Letters and digits run on, except those of the `loose` kinds, in which the treebank's words often touch. */
export function unitsOf(text: string, loose: readonly number[]): Unit[] {
  const units: Unit[] = [];
  const add = (start: number, end: number, kind: number): void => {
    const last = units.at(-1);
    if (last?.end === start && last.kind === kind && kind <= LETTER && !loose.includes(kind)) last.end = end;
    else units.push({ start, end, spaces: last ? start - last.end : 1, kind, key: 0, shape: 0, ending: 0 });
  };
  let done = 0;
  for (const [start, end] of [...addressesIn(text), [text.length, text.length]]) {
    for (const { 0: character, index } of text.slice(done, start).matchAll(CHARACTER)) {
      const kind = ASCII_KINDS[character.charCodeAt(0)] ?? kindOf(character);
      add(done + index, done + index + character.length, kind);
    }
    if (end > start) add(start, end, ADDRESS);
    done = end;
  }
  for (const unit of units) describe(unit, text.slice(unit.start, unit.end));
  return units;
}

/** One spelling for the cases, quotes and hyphens that a treebank may have had in another. */
export function fold(text: string): string {
  if (/^[ -~]*$/.test(text)) return text.toLowerCase();
  return text
    .normalize()
    .toLowerCase()
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”„«»]/g, '"')
    .replace(/[‐‑]/g, "-");
}

function kindOf(character: string): number {
  const folded = fold(/\P{Cf}/u.exec(character)?.[0] ?? character);
  return KINDS.findIndex((kind) => kind.test(folded));
}

function describe(unit: Unit, text: string): void {
  const { kind } = unit;
  const folded = kind === ADDRESS ? "://" : fold(text).replace(/\p{Cf}/gu, "");
  unit.key = hashOf(folded === "…" ? "." : folded);
  unit.ending = hashOf(folded.slice(-2));
  if (kind === LETTER) unit.shape = caseOf(text);
  else if (kind === DIGIT) unit.shape = mix(kind, Math.min(text.length, 5));
  else unit.shape = kind < LETTER ? mix(kind, Shape.Uncased) : unit.key;
}

function caseOf(text: string): number {
  if (!/^\p{Cf}*[\p{Lu}\p{Lt}]/u.test(text)) return Shape.Lower;
  return /\p{Ll}/u.test(text) ? Shape.Capital : /\p{L}\P{L}*\p{L}/u.test(text) ? Shape.Upper : Shape.Initial;
}
