// The checks and the edits that give chosen tokens a tag.
import { type Batch, placeOf } from "../../corpus/batch.js";
import type { Cell, Edit, Token } from "../../corpus/sentence.js";
import type { Tagset } from "../../corpus/tagset.js";
import { admitted, sentenceEdits } from "../../corpus/write.js";
import { at, InputError } from "../../errors.js";
import { refusalOfTag } from "../tag-batch.js";

/** One cell of a sentence's token, and the tag to put there. */
export type Retag = [token: Token, cell: Cell, tag: string];

/** It throws for a tag that the model lacks, and where what would be replaced may be the end of a word. */
export function retagEdits(
  sentence: Token[],
  retags: readonly Retag[],
  batch: Batch,
  tagset: Tagset,
): Edit[] {
  const changes = new Map<Cell, string | undefined>();
  for (const [token, cell, tag] of retags) {
    at(placeOf(batch, token), () => {
      const refusal =
        cell.foreignTag !== undefined &&
        refusalOfTag(token, cell, sentence, batch.format, tagset.of(cell.layer), true);
      if (refusal) throw new InputError(refusal);
      changes.set(cell, admitted(cell, tag, tagset));
    });
  }
  return changes.size === 0 ? [] : at(placeOf(batch, sentence[0]), () => sentenceEdits(sentence, changes));
}
