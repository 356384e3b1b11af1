// Annotators may share out a corpus, or each tag the same text. In a sample, that text would count once for each.
import { resolve } from "node:path";
import { InputError } from "../../errors.js";
import { annotatorsOf } from "../../project/annotators.js";
import { COPY_TOKENS } from "../../project/copies.js";
import { type Input, nameOf } from "../../project/source.js";

export interface Sentences {
  input: Input;
  /** How many tokens each sentence has, by its fingerprint. */
  lengths: Map<number, number>;
}

/** Refuses a file that is mostly another annotator's text, or the merged one, and gives a note on a smaller overlap. */
export function checkOverlap(files: readonly Sentences[]): string[] {
  const owned = files.map((file) => {
    const { recipe, path } = file.input;
    return { ...file, owner: annotatorsOf(recipe.project, resolve(path)).join() };
  });
  if (new Set(owned.map(({ owner }) => owner)).size < 2) return [];
  const holders = new Map<number, typeof owned>();
  for (const file of owned)
    for (const sentence of file.lengths.keys())
      if (!holders.get(sentence)?.push(file)) holders.set(sentence, [file]);

  let note: string | undefined;
  for (const { input, lengths, owner } of owned) {
    let [tokens, shared] = [0, 0];
    let other: Input | undefined;
    for (const [sentence, length] of lengths) {
      tokens += length;
      const holder = holders.get(sentence)!.find((each) => each.owner !== owner);
      if (!holder) continue;
      shared += length;
      other = holder.input;
      if (length >= COPY_TOKENS)
        note ??= `${nameOf(input)}: note: some of its sentences are in ${nameOf(other)} too, and count once for each annotator`;
    }
    if (other && shared > tokens / 2)
      throw new InputError(
        `${nameOf(input)}: its text is in ${nameOf(other)} too, so its tokens would count twice; check one annotator's files, or the merged ones`,
      );
  }
  return note ? [note] : [];
}
