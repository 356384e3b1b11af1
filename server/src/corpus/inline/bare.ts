// Most lines of a file that is to be tagged hold nothing but words, and can be read without making tokens of them.
import { MAX_SEQUENCE_TOKENS } from "../../limits.js";
import type { Format } from "../format.js";
import type { Forms } from "../forms.js";
import { isSpace } from "../scan.js";

const enum Code {
  Slash = 47,
  LessThan = 60,
  A = 65,
  Z = 90,
  Backslash = 92,
  Underscore = 95,
  Bar = 124,
}

/** Whether each line is a sentence whose tags would follow its words. */
export function mayBeBare({ layout, suffixes, multiline }: Format): boolean {
  return layout === "tok" && suffixes !== undefined && !multiline;
}

/**
 * Sets `forms` to the words of a line of its text. Returns false where the line needs the layout's reader: for a tag,
 * markup, an escape, or a word that `mayHideTag`.
 */
export function readBare(forms: Forms, start: number, end: number, separator: number): boolean {
  const { units } = forms;
  forms.count = 0;
  for (let at = start; at < end; at++) {
    const first = at;
    let hasMark = false;
    for (; at < end; at++) {
      const code = units[at];
      if (code === separator || code === Code.LessThan || code === Code.Backslash) return false;
      if (code === Code.Slash || code === Code.Underscore || code === Code.Bar) hasMark = true;
      else if (isSpace(code)) break;
    }
    if (hasMark && units[at - 1] >= Code.A && units[at - 1] <= Code.Z) return false;
    if (at > first) forms.add(first, at);
  }
  return forms.count <= MAX_SEQUENCE_TOKENS;
}
