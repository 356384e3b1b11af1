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
  /** Whether a sentence may open after this form. */
  closes: boolean;
}

/** Undoes what tokenisers and word processors do to a form. This is for look-up only: files keep their text. */
export function spell(form: string): Spelling {
  const plain = /^[a-zA-Z0-9]+$/.test(form)
    ? form
    : (STAND_INS.get(form) ?? decodeXML(form))
        .normalize()
        .replace(/[‘’]/g, "'")
        .replace(/[“”]/g, '"')
        .replace(/\s/g, " ");
  const key = plain.toLowerCase();
  const isUpper = key !== plain && plain.length > 1 && plain === plain.toUpperCase();
  return {
    key,
    casing: key === plain ? Casing.Lower : isUpper ? Casing.Upper : Casing.Capital,
    closes: /^[\p{Sentence_Terminal}…"]+$/u.test(key),
  };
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

/** Identifies a sentence by its forms, so that a model can tell that it was trained on it. */
export function fingerprint(forms: readonly string[]): number {
  return forms.reduce((hash, form) => hashText(hash, form), HASH_SEED);
}

/** A hash of the key with runs of letters and of digits collapsed: `3-d` and `24-hour` have one shape. */
export function shapeOf(key: string): number {
  let hash = HASH_SEED;
  let last = 0;
  for (let index = 0; index < key.length; index++) {
    const code = key.charCodeAt(index);
    const isLetter = code < 128 ? code >= 97 && code <= 122 : /[\p{L}\p{M}]/u.test(key[index]);
    const isDigit = code < 128 ? code >= 48 && code <= 57 : !isLetter && /\p{N}/u.test(key[index]);
    const kind = isLetter ? 97 : isDigit ? 48 : code;
    if (kind !== last) hash = mix(hash, kind);
    last = kind;
  }
  return hash;
}

/** A copy that does not keep alive the long text from which `text` was cut. */
export function detached(text: string): string {
  return text.length < 13 ? text : ` ${text}`.slice(1);
}
