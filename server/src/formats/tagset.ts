import { distance } from "fastest-levenshtein";
import { PENN, UPOS } from "./known-tags.js";

/** The tags that a file is read with. */
export class Tagset {
  /** For reading training data, before there is a model: whatever stands in a tag's place is a tag. */
  static readonly ANY = new Tagset([]);

  readonly longest: number;
  private readonly known: Set<string>;

  constructor(readonly tags: readonly string[]) {
    this.known = new Set(tags);
    this.longest = Math.max(0, ...tags.map((tag) => tag.length));
  }

  has(text: string): boolean {
    return this === Tagset.ANY || this.known.has(text);
  }

  /** The tags that `text` may be a slip for: in another case, or with one letter wrong or two swapped. */
  resembling(text: string): string[] {
    const upper = text.toUpperCase();
    const recased = this.tags.filter((tag) => tag.toUpperCase() === upper);
    if (recased.length > 0 || text.length < 3) return recased;
    const letters = (word: string): string => [...word].sort().join("");
    return this.tags.filter((tag) => {
      if (Math.abs(tag.length - text.length) > 1) return false;
      const steps = distance(tag, text);
      return steps === 1 || (steps === 2 && letters(tag) === letters(text));
    });
  }

  /** Whether `suffix`, which is no tag of ours, was meant as one. `and/or`, `AC/DC` and `verb/noun.html` are words. */
  isMeantAsTag(form: string, suffix: string): boolean {
    if (suffix.length < 2 || suffix.length > Math.max(this.longest + 1, 5) || !/\p{L}/u.test(suffix))
      return false;
    if (isAddress(form)) return false;
    const isAcronym = form.length > 1 && /^\p{Lu}+$/u.test(form) && suffix.length < 4;
    if (UPOS.has(suffix) || (PENN.has(suffix) && !isAcronym)) return true;
    if (suffix.length < 3 || isAcronym) return false;
    const isUpper = suffix === suffix.toUpperCase();
    return this.resembling(suffix).some((tag) => isUpper || tag.toUpperCase() === suffix.toUpperCase());
  }
}

export function isAddress(form: string): boolean {
  return /:\/|^www\./.test(form);
}

export function unknownTagMessage(tag: string, tagset: Tagset): string {
  const [likely] = tagset.resembling(tag);
  return `${JSON.stringify(tag)} is not a tag of the model${likely ? `; did you mean ${likely}?` : ""}`;
}
