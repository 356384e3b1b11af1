import { Ascii } from "../../corpus/characters.js";
import { Casing, Kind } from "../codes.js";
import { HASH_SEED, hashText, mix } from "../hash.js";
import { kindOf } from "./kinds.js";

export class Spelling {
  constructor(
    readonly key: string,
    /** Never `Opening`, which depends on the token before. */
    readonly casing: i32,
    /** Whether the form is in lower case and could have had a capital. */
    readonly isSmall: boolean,
    /** Whether a sentence may open after this form. */
    readonly closes: boolean,
  ) {}
}

/** That of a form in printable ASCII, which needs no Unicode tables, unless it may stand in for another form. */
export function plainSpelling(form: string): Spelling | null {
  let hasCapital = false;
  let hasSmall = false;
  let closes = true;
  for (let index = 0; index < form.length; index++) {
    const code = form.charCodeAt(index);
    if (code >= Ascii.SmallA && code <= Ascii.SmallZ) hasSmall = true;
    else if (code >= Ascii.A && code <= Ascii.Z) hasCapital = true;
    else if (code <= Ascii.Space || code > Ascii.Tilde || code === Ascii.Ampersand) return null;
    if (code !== Ascii.Stop && code !== Ascii.Question && code !== Ascii.Exclamation && code !== Ascii.Quote)
      closes = false;
  }
  if (form.length === 0 || mayStandIn(form)) return null;
  const first = form.charCodeAt(0);
  if (!hasCapital)
    return new Spelling(form, Casing.Lower, first >= Ascii.SmallA && first <= Ascii.SmallZ, closes);
  const isUpper = !hasSmall && form.length > 1;
  return new Spelling(form.toLowerCase(), isUpper ? Casing.Upper : Casing.Capital, false, false);
}

/** As `-LRB-`, `@-@` and the Treebank's quotes do. */
function mayStandIn(form: string): boolean {
  const first = form.charCodeAt(0);
  return form.length > 1 && first < Ascii.SmallA && first === form.charCodeAt(form.length - 1);
}

export function casingAt(casing: i32, opens: boolean): i32 {
  return opens && casing === Casing.Capital ? Casing.Opening : casing;
}

/** A hash of the key with runs of digits, and of one script's letters, collapsed: `3-d` and `24-hour` have one shape. */
export function shapeOf(key: string): i32 {
  let hash = HASH_SEED;
  let last = 0;
  for (let index = 0; index < key.length; index++) {
    const code = key.codePointAt(index)!;
    if (code > 0xffff) index++;
    const kind =
      code >= 128
        ? kindOf(code)
        : code >= Ascii.SmallA && code <= Ascii.SmallZ
          ? Kind.Latin
          : code >= Ascii.Zero && code <= Ascii.Nine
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

export function shapeHash(key: string, casing: i32): i32 {
  return mix(mix(HASH_SEED, shapeOf(key)), casing);
}

export function endingHash(key: string, shape: i32): i32 {
  return hashText(shape, key, Math.max(0, key.length - (isSyllabic(key) ? 1 : 2)));
}
