import { decodeXML } from "entities/decode";
import { Casing } from "../../engine/codes.js";
import { HASH_SEED, hashText } from "../../engine/hash.js";
import { plainSpelling, Spelling } from "../../engine/words/spelling.js";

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
  const plain = plainSpelling(form);
  if (plain) return plain;
  const straight = straightened(form);
  // Unicode lowers the Turkish İ to two characters, which would part it from i.
  const key = straight.replaceAll("İ", "I").toLowerCase();
  const visible = form.replace(INVISIBLE, "");
  if (visible !== form && visible !== "" && !isKey?.(key)) return spell(visible);
  const isUpper = key !== straight && straight.length > 1 && straight === straight.toUpperCase();
  return new Spelling(
    key,
    key === straight ? Casing.Lower : isUpper ? Casing.Upper : Casing.Capital,
    key === straight && /^\p{Ll}/u.test(key),
    /^[\p{Sentence_Terminal}…"]+$/u.test(key),
  );
}

function straightened(form: string): string {
  const text = (STAND_INS.get(form) ?? (form.includes("&") ? decodeXML(form) : form)).normalize();
  return /[‘’“”\s]/.test(text) ? text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s/g, " ") : text;
}

/** Identifies a word, in any casing. It is a small integer, which costs an array no more than its slot. */
export function wordNumber(form: string): number {
  return hashText(HASH_SEED, spell(form).key) >> 1;
}

/** Identifies a sentence by its forms, so that a model can tell that it was trained on it. */
export function fingerprint(forms: readonly string[]): number {
  return forms.reduce((hash, form) => hashText(hash, form), HASH_SEED);
}

/** A copy that does not keep alive the long text from which `text` was cut. */
export function detached(text: string): string {
  return text.length < 13 ? text : ` ${text}`.slice(1);
}
