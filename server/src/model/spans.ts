import { SpanNotation } from "../corpus/span-notation.js";
import { areJoined, recogniseScheme, spanTag } from "../corpus/spans.js";
import { NO_SPAN, type SpanRoles } from "../hmm/spans.js";
import type { Model } from "./model.js";

/** How a model's tags mark spans, by name and by number. */
export interface Spanning {
  notation: SpanNotation;
  roles: SpanRoles;
}

const known = new WeakMap<Model, Spanning | undefined>();

/** Nothing where the tags mark no spans, or keep to no scheme. A table's scheme is the plainest for its tags. */
export function spanningOf(model: Model): Spanning | undefined {
  if (!known.has(model)) known.set(model, model.layers ? undefined : find(model));
  return known.get(model);
}

function find({ tags, data }: Model): Spanning | undefined {
  const scheme = data?.scheme ?? recogniseScheme(tags, []);
  if (scheme === "none") return undefined;
  const notation = new SpanNotation(tags, scheme);
  // The start and the stop come first.
  const parsed = [undefined, ...tags].map(spanTag);
  const types = parsed.map(({ role, type }) => (role === "O" ? NO_SPAN : notation.types.indexOf(type)));
  const joined = parsed.map((before) => parsed.map((after) => areJoined(before, after)));
  return {
    notation,
    roles: { typeOf: (tag) => types[tag + 1], joins: (before, tag) => joined[before + 1][tag + 1] },
  };
}
