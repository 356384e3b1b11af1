import type { Forms } from "../corpus/forms.js";
import { Lattice } from "../hmm/lattice.js";
import { type Loss, LOSSES } from "../loss/losses.js";
import type { Model } from "../model/model.js";

const lattice = new Lattice();

/**
 * Returns a function that gives the tags of `decode` for a sentence with nothing confirmed, as indexes into the model's,
 * or nothing where they need the marginals. Some models and losses have no such function.
 */
export function bareDecoder(model: Model, loss: Loss): ((forms: Forms) => number[] | undefined) | undefined {
  const { decodeAlone } = LOSSES[loss];
  if (!model.buildBare || !decodeAlone) return undefined;
  return (forms) => {
    model.buildBare!(lattice, forms);
    const path = decodeAlone(lattice);
    if (!path) return undefined;
    for (let token = 0; token < forms.count; token++) path[token] = lattice.tags[path[token + 1]];
    return path.slice(0, forms.count);
  };
}
