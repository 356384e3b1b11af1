// The annotators' tags, as choices for the adjudicator.
import { describeTags, type LayerName, type Tags } from "../corpus/layers.js";
import { admitted } from "../corpus/write.js";
import { InputError } from "../errors.js";
import type { Choice } from "../protocol.js";
import { probabilityIn } from "../tagger/analyses.js";
import { percent } from "../tagger/audit.js";
import { isOpen, layersOf, type TaggedToken, type Tagging } from "../tagger/findings.js";
import { changesTo, isAnalysed, tagFor } from "../tagger/token-tag.js";
import { type Side, sidesOf } from "../tagger/votes.js";
import type { Markup } from "./hover-markup.js";

/** The annotators' choices, the most probable first, and then the others. The token must have its marginals. */
export function withVotes(tagged: TaggedToken, tagging: Tagging, others: Choice[]): Choice[] {
  const voted = new Map<string, Choice>();
  const offers = sidesOf(tagged).flatMap((side) => offerOf(tagged, tagging, side) ?? []);
  for (const { tag, label, probability, by } of offers.sort((a, b) => b.probability - a.probability)) {
    voted.set(tag, {
      tag,
      label,
      probability: tagging.isBlind ? "" : percent(probability),
      gloss: others.find((other) => other.tag === tag)?.gloss,
      by: [...(voted.get(tag)?.by ?? []), ...by],
    });
  }
  return [...voted.values(), ...others.filter(({ tag }) => !voted.has(tag))];
}

/** A line for each side of a dispute, which stays when it has been decided. */
export function describeVotes(tagged: TaggedToken, tagging: Tagging, markup: Markup): string[] {
  const lines = sidesOf(tagged).map((side) => {
    const { tag } = offerOf(tagged, tagging, side) ?? {};
    const link = tag !== undefined && changesTo(tagged, tag, false).length > 0 ? markup.confirm(tag) : "";
    return `${markup.text(side.annotators.join(", "))} chose ${markup.strong(side.label)} ${link}`.trimEnd();
  });
  return lines.length > 0 ? [lines.join(markup.style === "plain" ? "\n" : "  \n")] : [];
}

/** What taking a side writes, unless it gave no tag or one that the model lacks. The model fills any cell that it left open. */
function offerOf(
  tagged: TaggedToken,
  { tagset }: Tagging,
  { tags, annotators: by }: Side,
): { tag: string; label?: string; probability: number; by: string[] } | undefined {
  if (Object.keys(tags).length === 0) return undefined;
  let offer;
  if (isAnalysed(tagged)) {
    const written = layersOf(tagged).filter((each) => !isOpen(each));
    const kept: Tags = { ...Object.fromEntries(written.map(({ cell, tag }) => [cell.layer, tag])), ...tags };
    const known = tagged.analyses!.find((analysis) =>
      Object.entries(kept).every(([layer, tag]) => analysis.tags[layer as LayerName] === tag),
    );
    const whole = known?.tags ?? kept;
    offer = {
      tag: tagFor(tagged, whole),
      label: describeTags(whole),
      probability: known?.probability ?? 0,
      by,
    };
  } else offer = { tag: tags.upos!, probability: probabilityIn(tagged.marginals, tags.upos), by };
  try {
    for (const [cell, tag] of changesTo(tagged, offer.tag, false)) admitted(cell, tag, tagset);
    return offer;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
