import { type Batch, placeOf } from "../corpus/batch.js";
import { Forms } from "../corpus/forms.js";
import { mayBeBare, readBare } from "../corpus/inline/bare.js";
import type { TakeLine } from "../corpus/read.js";
import type { Rewriter } from "../corpus/rewriter.js";
import { at } from "../errors.js";
import type { Loss } from "../loss/losses.js";
import { bareDecoder } from "../tagger/decode-bare.js";
import type { ModelChoice } from "../tagger/models.js";

const forms = new Forms();

/** Tags the batch's bare lines straight from its text, where the model and the loss allow. */
export function bareLineTagger(
  { model, copies }: ModelChoice,
  batch: Batch,
  loss: Loss,
  rewriter: Rewriter,
): TakeLine | undefined {
  const decode = bareDecoder(model, loss);
  if (!decode || copies || !mayBeBare(batch.format)) return undefined;
  const { separator } = batch.format;
  const suffixes = model.tags.map((tag) => Buffer.from(separator + tag));
  forms.open(batch.text);
  return (start, end, line) => {
    if (!readBare(forms, start, end, separator.charCodeAt(0))) return false;
    const tags = at(placeOf(batch, { line }), () => decode(forms));
    if (!tags) return false;
    for (let token = 0; token < tags.length; token++)
      rewriter.insert(forms.bounds[2 * token + 1], suffixes[tags[token]]);
    return true;
  };
}
