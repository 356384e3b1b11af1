import { decodeXML } from "entities/decode";

/**
 * A word is a key, which is its spelling without case, and a casing. A capital means little where a
 * sentence opens, so that is a casing of its own.
 */
export const Casing = { Lower: 0, Capital: 1, Opening: 2, Upper: 3 } as const;
export const CASINGS = 4;

const STAND_INS = new Map([
  ["@-@", "-"],
  ["-LRB-", "("],
  ["-RRB-", ")"],
  ["-LSB-", "["],
  ["-RSB-", "]"],
  ["-LCB-", "{"],
  ["-RCB-", "}"],
  ["``", '"'],
  ["''", '"'],
]);

export interface Spelling {
  key: string;
  /** Never `Opening`, which depends on the token before. */
  casing: number;
  /** Whether the form is in lower case and could have had a capital. */
  isSmall: boolean;
  /** Whether a sentence may open after this form. */
  closes: boolean;
}

/** Joiners and variation selectors are spelling in Persian, Indic scripts and emoji, so they go only beside Latin letters. */
const INVISIBLE =
  /(?!\s)\p{Cc}|[\xad\u200b\u2060-\u206f\ufeff\p{Bidi_Control}]|(?<=\p{sc=Latin})\p{DI}+|\p{DI}{1,8}(?=\p{sc=Latin})/gu;

/**
 * Undoes what tokenisers and word processors do to a form. This is for look-up only: files keep their text.
 * Invisible characters are left out, unless `isKey` says that the model has the word with them.
 */
export function spell(form: string, isKey?: (key: string) => boolean): Spelling {
  // The empty key is the sentence boundary's.
  if (form === "") return spell(" ");
  let isPlain = true;
  let hasCapital = false;
  for (let index = 0; index < form.length && isPlain; index++) {
    const code = form.charCodeAt(index);
    if (code >= 65 && code <= 90) hasCapital = true;
    else isPlain = (code >= 97 && code <= 122) || (code >= 48 && code <= 57);
  }
  if (isPlain && !hasCapital)
    return { key: form, casing: Casing.Lower, isSmall: form.charCodeAt(0) >= 97, closes: false };
  const plain = isPlain ? form : straightened(form);
  // Unicode lowers the Turkish İ to two characters, which would part it from i.
  const key = (isPlain ? plain : plain.replaceAll("İ", "I")).toLowerCase();
  const visible = isPlain ? form : form.replace(INVISIBLE, "");
  if (visible !== form && visible !== "" && !isKey?.(key)) return spell(visible);
  const isUpper = key !== plain && plain.length > 1 && plain === plain.toUpperCase();
  return {
    key,
    casing: key === plain ? Casing.Lower : isUpper ? Casing.Upper : Casing.Capital,
    isSmall: key === plain && /^\p{Ll}/u.test(key),
    closes: !isPlain && /^[\p{Sentence_Terminal}…"]+$/u.test(key),
  };
}

function straightened(form: string): string {
  const text = (STAND_INS.get(form) ?? (form.includes("&") ? decodeXML(form) : form)).normalize();
  return /[‘’“”\s]/.test(text) ? text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s/g, " ") : text;
}

export function casingAt(casing: number, opens: boolean): number {
  return opens && casing === Casing.Capital ? Casing.Opening : casing;
}

export const HASH_SEED = 0x811c9dc5 | 0;

/** One step of FNV-1a. Model files store these hashes, so the function is part of their format. */
export function mix(hash: number, value: number): number {
  return Math.imul(hash ^ value, 0x01000193);
}

export function hashText(hash: number, text: string, start = 0, end = text.length): number {
  for (let index = start; index < end; index++) hash = mix(hash, text.charCodeAt(index));
  return mix(hash, -1);
}

/** Spreads a hash's upper bits, which are the well-mixed ones, over the lower bits that choose a slot. */
export function spread(hash: number): number {
  return hash ^ (hash >>> 15);
}

/** Identifies a word, in any casing. It is a small integer, which costs an array no more than its slot. */
export function wordNumber(form: string): number {
  return hashText(HASH_SEED, spell(form).key) >> 1;
}

/** Identifies a sentence by its forms, so that a model can tell that it was trained on it. */
export function fingerprint(forms: readonly string[]): number {
  return forms.reduce((hash, form) => hashText(hash, form), HASH_SEED);
}

/** A hash of the key with runs of digits, and of one script's letters, collapsed: `3-d` and `24-hour` have one shape. */
export function shapeOf(key: string): number {
  let hash = HASH_SEED;
  let last = 0;
  for (let index = 0; index < key.length; index++) {
    const code = key.codePointAt(index)!;
    if (code > 0xffff) index++;
    const kind =
      code >= 128
        ? kindOf(code)
        : code >= 97 && code <= 122
          ? Kind.Latin
          : code >= 48 && code <= 57
            ? Kind.Digit
            : code;
    if (kind === Kind.Mark || kind === last) continue;
    hash = mix(hash, (last = kind));
  }
  return hash;
}

/** Whether the key ends in a script that writes a syllable with one character, so that its stems and endings are short. */
export function isSyllabic(key: string): boolean {
  const code = key.charCodeAt(key.length - 1);
  const kind = code >= 128 ? kindOf(code) : Kind.Latin;
  return kind === Kind.Han || kind === Kind.Hangul;
}

/** Punctuation and the commoner symbols are each a kind of their own, numbered by their code point. */
const Kind = {
  Latin: -1,
  Digit: -2,
  Mark: -3,
  Han: -4,
  Hangul: -5,
  Hiragana: -6,
  Katakana: -7,
  Letter: -8,
  Picture: -9,
};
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

function kindOf(code: number): number {
  return (kinds[code] ||=
    KIND_PATTERNS.find(([pattern]) => pattern.test(String.fromCodePoint(code)))?.[1] ?? code);
}

/** A copy that does not keep alive the long text from which `text` was cut. */
export function detached(text: string): string {
  return text.length < 13 ? text : ` ${text}`.slice(1);
}
