import { Slot } from "../../../corpus/layers.js";
import { FIRST_TAG, keyOf } from "../../counts/counts.js";
import { CASINGS } from "../../counts/words.js";
import { calibrate } from "../calibrate.js";
import type { LayeredData } from "../data.js";
import type { Inventory, Tag } from "../inventory.js";
import type { Tables } from "../tables.js";
import { inEpochs, Weights } from "../weights.js";
import type { Word, Words } from "../words.js";
import { Lemmatiser, sharesOf } from "./lemmatiser.js";
import { formOf, ruleFor } from "./rules.js";

interface Sample {
  word: Word;
  tag: Tag;
  joint: string;
  lemma: string;
  count: number;
}

const EPOCHS = 3;
/** More samples than this add little, so they are visited fewer times. */
const MAX_VISITS = 60_000;
/** With fewer samples than this, a rule that only one word shows is kept. */
const FEW = 1000;
const HELD_OUT_SHARE = 8;

/** Finds the rules, and fits the ranking to each word's lemma as it would be if that use of the word were new. */
export function fitLemmas(
  joints: readonly string[],
  classes: readonly string[],
  inventory: Inventory,
  tables: Tables,
  words: Words,
): Pick<LayeredData, "rules" | "lemmas" | "lemmaSharpness"> {
  const samples = samplesOf(joints, inventory, tables, words);
  const keysByRule = new Map<string, Set<number>>();
  for (const { word, tag, lemma } of samples) {
    const rule = `${classes[tag.group]}\t${ruleFor(word.key, word.casing, lemma)}`;
    keysByRule.set(rule, (keysByRule.get(rule) ?? new Set<number>()).add(word.id));
  }
  const rules = [...keysByRule]
    .flatMap(([rule, keys]) => (keys.size > 1 || samples.length < FEW ? [rule] : []))
    .sort();
  const weights = Weights.withRoomFor(Math.min(2 ** 20 - 1, 32 * samples.length));
  const lemmatiser = new Lemmatiser(rules, classes, inventory, tables, words, weights);
  const rank = ({
    word,
    tag,
    joint,
    lemma,
  }: Sample): { lemmas: ReturnType<Lemmatiser["candidates"]>; right: number } => {
    const lemmas = lemmatiser.candidates(word, tag, { joint, times: 1 });
    // Counts do not keep the capitals inside a form.
    const isSame = (other: string): boolean =>
      other !== other.toLowerCase() && other.toLowerCase() === lemma.toLowerCase();
    const exact = lemmas.findIndex((other) => other.lemma === lemma);
    return {
      lemmas,
      right: exact < 0 && isSame(lemma) ? lemmas.findIndex((other) => isSame(other.lemma)) : exact,
    };
  };
  const learn = (sample: Sample): void => {
    const { lemmas, right } = rank(sample);
    if (right >= 0) lemmatiser.learn(lemmas, sample.tag, right);
  };
  const epochs = Math.max(1, Math.min(EPOCHS, Math.round(MAX_VISITS / samples.length)));
  const isHeldOut = ({ word }: Sample): boolean => word.id % HELD_OUT_SHARE === 0;
  const heldOut = samples.filter(isHeldOut);
  inEpochs(
    samples.filter((sample) => !isHeldOut(sample)),
    epochs,
    learn,
  );
  const trials = heldOut
    .filter(({ count }) => count <= 2)
    .map((sample) => {
      const { lemmas, right } = rank(sample);
      return { scores: lemmatiser.scores(lemmas, sample.tag), right };
    });
  const lemmaSharpness = calibrate((sharpness) =>
    trials.map(({ scores, right }) => {
      const shares = sharesOf(scores, sharpness);
      const posterior = Math.max(...shares);
      return { posterior, isRight: shares[right] === posterior };
    }),
  );
  inEpochs(heldOut, epochs, learn);
  return { rules, lemmas: weights.pack(), lemmaSharpness };
}

function samplesOf(
  joints: readonly string[],
  inventory: Inventory,
  { written, places }: Tables,
  words: Words,
): Sample[] {
  const { columns, counts } = written.table;
  return Array.from(counts).flatMap((count, row) => {
    const code = columns[1][row];
    const slots = words.slotsAt(code);
    if (slots[Slot.lemma] === "" || inventory.groupOf(slots) < 0) return [];
    const casing = columns[0][row] % CASINGS;
    const id = keyOf(columns[0][row]);
    const [described] = words.wordsOf([formOf(written.keys[id], casing)]);
    const word = { ...described, id, casing };
    const tag = inventory.tags[places[code]] ?? inventory.nearest(slots)[0];
    return [{ word, tag, joint: joints[code - FIRST_TAG], lemma: slots[Slot.lemma], count }];
  });
}
