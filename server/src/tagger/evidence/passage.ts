import type { Token } from "../../corpus/sentence.js";

/** A form, and some of its sentence on each side. */
export interface Passage {
  before: readonly string[];
  form: string;
  after: readonly string[];
}

/** Tokens on each side of a form in a concordance line. */
const SHOWN = 4;
/** Tokens on each side that make a context. With one, most differences in a treebank are right: `to be a` is two verbs. */
export const RADIUS = 2;

export function passageAround(
  tokenAt: (index: number) => Pick<Token, "form"> | undefined,
  index: number,
): Passage {
  const formsFrom = (first: number): string[] =>
    Array.from({ length: SHOWN }, (_, step) => tokenAt(first + step)?.form ?? []).flat();
  return { before: formsFrom(index - SHOWN), form: tokenAt(index)!.form, after: formsFrom(index + 1) };
}

export function narrowed({ before, form, after }: Passage): Passage {
  return { before: before.slice(-RADIUS), form, after: after.slice(0, RADIUS) };
}

/** Equal for the same form in the same context. */
export function keyOf(passage: Passage): string {
  const { before, form, after } = narrowed(passage);
  return [form, before.length, ...before, ...after].join("\t").normalize();
}

export function formIn(key: string): string {
  return key.slice(0, key.indexOf("\t"));
}

/** What the casings of a form are counted under. */
export function wordOf(form: string): string {
  return form.normalize().toLowerCase();
}

export function lineOf({ before, form, after }: Passage): string {
  return [...before, `«${form}»`, ...after].join(" ");
}

/** A concordance line. Right-to-left text is isolated, or the marks would enclose other words than the token. */
export function shownLineOf(passage: Passage): string {
  return /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{1e800}-\u{1efff}]/u.test(lineOf(passage))
    ? `\u2068${lineOf({ ...passage, form: `\u2068${passage.form}\u2069` })}\u2069`
    : lineOf(passage);
}
