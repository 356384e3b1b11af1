import { spellTag, tagEdit } from "./read.js";
import type { Token } from "./sentence.js";

/** Writes tags into a text from its start to its end, as `applyEdits` would, without an edit for each token. */
export class Rewriter {
  private result = "";
  private copied = 0;

  constructor(private readonly text: string) {}

  /** Writes a tag, or with `undefined` clears it. */
  write(token: Token, tag: string | undefined): void {
    this.result +=
      this.text.slice(this.copied, token.slotStart) +
      (tag === undefined ? tagEdit(token, tag).text : token.prefix + spellTag(token, tag));
    this.copied = token.slotEnd;
  }

  finish(): string {
    return this.result + this.text.slice(this.copied);
  }
}
