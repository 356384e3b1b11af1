// Spreads the lessons' tags to the words that the text spells and uses alike.
import { BOUNDARY, type Counts, FIRST_TAG, indexOfEach, taggedTokens, UNTAGGED } from "../counts/counts.js";
import { addCounts, gatherLexicon } from "../counts/lexicon.js";
import { CASINGS } from "../counts/words.js";
import type { WordClasses } from "./classes.js";
import { evidentTag, evidentTags, type EvidentTags } from "./evident.js";
import { type Profile, profileOf } from "./profile.js";
import { Regression, Rows, type Sample } from "./regression.js";

/** These three bound the time of a round of learning. The first is on words × tags. */
const MAX_CELLS = 2 ** 19;
const MAX_TAGS = 256;
const MAX_LESSONS = 50_000;
/** The first pass sees the tags of the neighbours that have a lesson, and the second those of all. */
const PASSES = 2;
const NEIGHBOUR_WEIGHT = 2;
/** What a word counts for, beside one with a lesson, if its characters alone give its tag. */
const EVIDENT_WEIGHT = 0.3;

/** `text` counts the pairs of all the words, with a tag or without. */
export function learnClasses(lessons: Counts, text: readonly Counts[]): WordClasses {
  const { tags } = lessons;
  const none = { evident: [], rows: new Map<string, number>(), shares: new Float32Array() };
  const tokens = taggedTokens(lessons);
  if (tokens > MAX_LESSONS || tags.length > MAX_TAGS) return none;
  const taught = sharesByKey(lessons);
  const evident = evidentTags(tags, new Map([...taught].map(([key, shares]) => [key, likeliest(shares)])));
  if (tokens === 0 || text.length === 0) return { ...none, evident };

  const profile = profileOf(text, Math.floor(MAX_CELLS / tags.length));
  const { keys } = profile;
  const samples = samplesOf(keys, taught, evident, tags.length);
  const shares = new Float32Array(keys.length * tags.length);
  const codes = new Int32Array(keys.length + 1).fill(UNTAGGED);
  const keepKnown = (): void => {
    codes[0] = BOUNDARY;
    for (const sample of samples) codes[sample.row] = FIRST_TAG + likeliest(sample.shares);
  };
  keepKnown();
  for (let pass = 0; pass < PASSES; pass++) {
    const regression = new Regression([profile.features, tagsBeside(profile, codes)], tags.length, samples);
    for (let word = 1; word < keys.length; word++) {
      const predicted = regression.predict(word);
      shares.set(predicted, word * tags.length);
      codes[word] = FIRST_TAG + likeliest(predicted);
    }
    keepKnown();
  }
  return { evident, rows: indexOfEach(keys), shares, links: linksOf(profile, codes, tags.length) };
}

/** Each taught key's tags, in any casing. */
function sharesByKey(lessons: Counts): Map<string, Float64Array> {
  const lexicon = gatherLexicon(lessons);
  const taught = new Map<string, Float64Array>();
  lexicon.totals.forEach((total, id) => {
    if (total === 0) return;
    const counts = new Float64Array(lexicon.tagCount);
    for (let casing = 0; casing < CASINGS; casing++) addCounts(lexicon, id, casing, counts);
    taught.set(
      lexicon.keys[id],
      counts.map((count) => count / total),
    );
  });
  return taught;
}

function samplesOf(
  keys: readonly string[],
  taught: ReadonlyMap<string, Float64Array>,
  evident: EvidentTags,
  tagCount: number,
): Sample[] {
  return keys.flatMap((key, row) => {
    if (taught.has(key)) return { row, shares: taught.get(key)!, weight: 1 };
    const known = evidentTag(evident, key);
    if (!known) return [];
    const shares = new Float64Array(tagCount).fill(1, known.tag, known.tag + 1);
    return { row, shares, weight: EVIDENT_WEIGHT * known.trust };
  });
}

/** For each word, the tags that stand on each side of it. */
function tagsBeside({ keys, sides }: Profile, codes: Int32Array): Rows {
  const rows = new Rows();
  const beside = new Map<number, number>();
  for (let word = 0; word < keys.length; word++) {
    sides.forEach(({ first, columns, counts }, side) => {
      let total = 0.5;
      beside.clear();
      for (let row = first[word]; row < first[word + 1]; row++) {
        const code = codes[columns[1][row]];
        const feature = code * sides.length + side;
        if (code !== UNTAGGED) beside.set(feature, (beside.get(feature) ?? 0) + counts[row]);
        total += counts[row];
      }
      rows.addShares(beside, total, NEIGHBOUR_WEIGHT);
    });
    rows.endRow();
  }
  return rows;
}

function linksOf({ sides: [{ columns, counts }] }: Profile, codes: Int32Array, tagCount: number): Int32Array {
  const width = FIRST_TAG + tagCount;
  const links = new Int32Array(width * width);
  counts.forEach((count, row) => {
    const [code, codeBefore] = [codes[columns[0][row]], codes[columns[1][row]]];
    if (code !== UNTAGGED && codeBefore !== UNTAGGED) links[codeBefore * width + code] += count;
  });
  return links;
}

function likeliest(shares: Float64Array): number {
  return shares.reduce((best, share, tag) => (share > shares[best] ? tag : best), 0);
}
