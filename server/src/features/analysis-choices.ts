import { glossesFor } from "../corpus/known-tags.js";
import { describeTags, featuresOf, jointOfTags, NONE, type Tags, withFeature } from "../corpus/layers.js";

import type { Choice } from "../protocol.js";
import { featureMarginals, probabilityIn, valuesOfFeatures } from "../tagger/analyses.js";
import { percent } from "../tagger/audit.js";
import { layersOf, type TaggedToken, type Tagging } from "../tagger/findings.js";
import { shownTags, tagFor } from "../tagger/token-tag.js";

const MAX_ANALYSES = 30;
const RARE = 0.01;

/** The token's whole analyses, the most probable first. The first three, and all that are not rare, are `likely`. */
export function analysisChoices(tagged: TaggedToken): { likely: Choice[]; rare: Choice[] } {
  const analyses = tagged.analyses!.slice(0, MAX_ANALYSES);
  const choices = analyses.map(({ tags, probability }) => ({
    tag: tagFor(tagged, tags),
    label: describeTags(tags),
    probability: percent(probability),
  }));
  const count = Math.max(3, analyses.filter(({ probability }) => probability >= RARE).length);
  return { likely: choices.slice(0, count), rare: choices.slice(count) };
}

/** Each change of one feature or one tag in the analysis that the token shows. */
export function changeChoices(tagged: TaggedToken, { tagset, isBlind }: Tagging): Choice[] {
  const shown = shownTags(tagged);
  const analyses = tagged.analyses!.map(({ tags }) => tags);
  const choices: Choice[] = [];
  const offer = (label: string, probability: number, tags: Tags, gloss = describeTags(tags)): void =>
    void choices.push({
      tag: jointOfTags(tags)!,
      label,
      probability: isBlind ? "" : percent(probability),
      gloss,
    });

  const feats = layersOf(tagged).find(({ cell }) => cell.layer === "feats");
  const own = new Map(featuresOf(feats?.tag ?? NONE));
  const marginals = new Map(
    featureMarginals(feats?.marginals ?? []).map(({ name, values }) => [name, values]),
  );
  if (feats && feats.tag === undefined) offer("no features", 0, { ...shown, feats: NONE });
  const features = [...(feats ? valuesOfFeatures(tagset) : [])];
  for (const [name, values] of features.sort(([a], [b]) => Number(own.has(b)) - Number(own.has(a)))) {
    for (const value of [...values, NONE].filter((each) => each !== (own.get(name) ?? NONE))) {
      const changed = withFeature(feats!.tag ?? NONE, name, value);
      // Where the model knows these features on this word, its XPOS and its lemma go with them.
      const known = analyses.find(({ upos, feats }) => upos === shown.upos && feats === changed);
      const label = value === NONE ? `no ${name}` : `${name}=${value}`;
      offer(label, probabilityIn(marginals.get(name) ?? [], value), known ?? { ...shown, feats: changed });
    }
  }

  const ofFeatures = choices.splice(0);
  for (const { cell, marginals } of layersOf(tagged)) {
    const layer = cell.layer!;
    if (layer !== "upos" && layer !== "xpos") continue;
    const { tags } = tagset.of(layer);
    const glosses = glossesFor(tags);
    // A tag that no analysis has is written alone, and the model then suggests the rest for it.
    for (const tag of tags.filter(
      (each) => !analyses.slice(0, MAX_ANALYSES).some((tags) => tags[layer] === each),
    ))
      offer(
        tag,
        probabilityIn(marginals, tag),
        { [layer]: tag },
        [`${layer.toUpperCase()} alone`, glosses.get(tag)].filter(Boolean).join(", "),
      );
  }
  return isBlind ? [...choices, ...ofFeatures] : [...ofFeatures, ...choices];
}
