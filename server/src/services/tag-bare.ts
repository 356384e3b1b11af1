import { type Batch, placeOf } from "../corpus/batch.js";
import { Forms } from "../corpus/forms.js";
import { mayBeBare, readBare } from "../corpus/inline/bare.js";
import type { TakeLine } from "../corpus/read.js";
import type { Rewriter } from "../corpus/rewriter.js";
import { at } from "../errors.js";
import { Lattice } from "../hmm/lattice.js";
import { type Loss, LOSSES } from "../loss/losses.js";
import type { ModelChoice } from "../tagger/models.js";

const forms = new Forms();
const lattice = new Lattice();

/** Tags the batch's bare lines straight from its text, where the model and the loss allow. The tags are those of `decode`. */
export function bareLineTagger(
  { model, copies }: ModelChoice,
  batch: Batch,
  loss: Loss,
  rewriter: Rewriter,
): TakeLine | undefined {
  const { decodeAlone } = LOSSES[loss];
  if (!model.buildBare || !decodeAlone || copies || !mayBeBare(batch.format)) return undefined;
  const { separator } = batch.format;
  const suffixes = model.tags.map((tag) => Buffer.from(separator + tag));
  forms.open(batch.text);
  return (start, end, line) => {
    if (!readBare(forms, start, end, separator.charCodeAt(0))) return false;
    at(placeOf(batch, { line }), () => model.buildBare!(lattice, forms));
    const nodes = decodeAlone(lattice);
    if (!nodes) return false;
    for (let token = 0; token < forms.count; token++)
      rewriter.insert(forms.bounds[2 * token + 1], suffixes[lattice.tags[nodes[token + 1]]]);
    return true;
  };
}
