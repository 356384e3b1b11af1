// What the files have in common: which sentences, and which layers.
import { align, sentenceKey } from "../../corpus/align.js";
import { InputError } from "../../errors.js";
import { nameOf } from "../../project/source.js";
import type { AnnotatedLayer, Annotation } from "./annotations.js";

/** A sentence that is not in every file. */
export interface LeftOut {
  file: string;
  line: number;
  tokens: number;
  /** Its first tokens. */
  text: string;
  /** `split`: `other` has its text in other tokens or sentences. `repeated`: which of its copies there is unclear. */
  cause: "missing" | "split" | "repeated";
  other: string;
}

export interface Pairing {
  /** For each file, where it has each sentence of the first, or -1. */
  partners: Int32Array[];
  /** The sentences of the first file that all have. */
  shared: number[];
  leftOut: LeftOut[];
}

const QUOTED_TOKENS = 8;
/** How many characters ahead a sentence's text is looked for among the other file's unpaired ones. */
const REACH = 5000;

export function pairSentences(files: readonly Annotation[]): Pairing {
  const keys = files.map(({ sentences }) => sentences.map(({ forms }) => sentenceKey(forms)));
  const partners = keys.map((own) => align(keys[0], own));
  const shared = [...keys[0].keys()].filter((index) => partners.every((each) => each[index] >= 0));
  const leftOut = files.map(() => new Map<number, LeftOut>());
  const report = (file: number, other: number, paired: Int32Array): void => {
    for (const [index, cause] of causesOf(keys[file], keys[other], paired)) {
      const { forms, line } = files[file].sentences[index];
      const text = forms.slice(0, QUOTED_TOKENS).join(" ") + (forms.length > QUOTED_TOKENS ? " …" : "");
      const [own, theirs] = [file, other].map((each) => nameOf(files[each].input));
      if (!leftOut[file].has(index))
        leftOut[file].set(index, { file: own, line, tokens: forms.length, text, cause, other: theirs });
    }
  };
  for (let file = 1; file < files.length; file++) {
    const back = new Int32Array(keys[file].length).fill(-1);
    partners[file].forEach((partner, index) => partner >= 0 && (back[partner] = index));
    report(0, file, partners[file]);
    report(file, 0, back);
  }
  return {
    partners,
    shared,
    leftOut: leftOut.flatMap((each) => [...each.values()].sort((a, b) => a.line - b.line)),
  };
}

function* causesOf(
  own: readonly string[],
  other: readonly string[],
  partners: Int32Array,
): Generator<[number, LeftOut["cause"]]> {
  const taken = new Set(partners);
  const letters = (key: string): string => key.replace(/[\n_]/g, "");
  const unpaired = new Set(other.filter((_, index) => !taken.has(index)));
  let text = "";
  const ends = other.map((key, index) => (text += taken.has(index) ? "" : letters(key)).length);
  let from = 0;
  for (const [index, key] of own.entries()) {
    if (partners[index] >= 0) {
      from = ends[partners[index]];
      continue;
    }
    const sought = letters(key);
    const found = text.slice(from, from + sought.length + REACH).indexOf(sought);
    if (found >= 0) from += found + sought.length;
    yield [index, unpaired.has(key) ? "repeated" : found >= 0 ? "split" : "missing"];
  }
}

/** Each layer that all the files have, as every file's own. */
export function pairLayers(files: readonly Annotation[]): AnnotatedLayer[][] {
  const unnamed = files.find(({ layers }) => layers[0].name === undefined)?.layers[0];
  if (unnamed) return [files.map(({ layers }) => likeliest(layers, unnamed))];
  const all = files[0].layers
    .map(({ name }) => files.flatMap(({ layers }) => layers.filter((layer) => layer.name === name)))
    .filter(({ length }) => length === files.length);
  if (all.length > 0) return all;
  const held = files.map(
    ({ input, layers }) => `${nameOf(input)} has ${layers.map(({ name }) => name).join(", ")}`,
  );
  throw new InputError(`the files have no layer in common: ${held.join("; ")}`);
}

/** The share of a layer's tokens whose tags another layer uses too. */
export function overlapOf(layer: AnnotatedLayer, other: AnnotatedLayer): number {
  const known = new Set(other.tags.flat());
  const tags = layer.tags.flat().filter((tag) => tag !== undefined);
  return tags.filter((tag) => known.has(tag)).length / tags.length;
}

/** Tags without a layer's name are held against the layer that uses the same tags. */
function likeliest(layers: readonly AnnotatedLayer[], unnamed: AnnotatedLayer): AnnotatedLayer {
  const overlaps = layers.map((layer) => overlapOf(unnamed, layer));
  return layers[overlaps.indexOf(Math.max(...overlaps))];
}
