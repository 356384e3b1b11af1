// A tokeniser's section of a model file is gzipped JSON. A map in it is its sorted keys' differences, and its values.
import { gunzipSync, gzipSync } from "node:zlib";
import * as v from "valibot";
import { InputError } from "../../errors.js";
import { MAX_MODEL_BYTES } from "../../limits.js";
import { SLOTS } from "./classifier.js";
import { HASH_LIMIT } from "./hash.js";
import type { TokenizerData } from "./tokenizer.js";

const VERSION = 1;

interface PackedMap {
  steps: number[];
  values: number[];
}

const Integers = v.custom<number[]>((list) => Array.isArray(list) && list.every(Number.isInteger));

const mapBelow = (limit: number): v.GenericSchema<PackedMap> =>
  v.pipe(
    v.object({ steps: Integers, values: Integers }),
    v.check(
      ({ steps, values }) =>
        steps.length === values.length &&
        steps.every((step) => step >= 0) &&
        steps.reduce((sum, step) => sum + step, 0) < limit &&
        values.every((value) => Math.abs(value) < 2 ** 15),
    ),
  );

const RuleSchema = v.pipe(
  v.object({
    prefix: v.string(),
    suffix: v.string(),
    head: v.string(),
    tail: v.string(),
    stems: v.array(v.string()),
  }),
  v.check(({ head, tail }) => /^[^\r\n]*$/.test(head + tail) && (head + tail).includes("\t")),
);

const SectionSchema = v.object({
  version: v.literal(VERSION),
  loose: Integers,
  bridged: Integers,
  rules: v.array(RuleSchema),
  lexicon: mapBelow(HASH_LIMIT),
  weights: mapBelow(SLOTS),
});

export function encodeTokenizer({ loose, bridged, rules, lexicon, weights }: TokenizerData): Uint8Array {
  const used: number[] = [];
  for (let slot = 0; slot < SLOTS; slot++) if (weights[slot] !== 0) used.push(slot);
  const section: v.InferOutput<typeof SectionSchema> = {
    version: VERSION,
    loose,
    bridged,
    rules,
    lexicon: pack([...Int32Array.from(lexicon.keys()).sort()], (key) => lexicon.get(key)!),
    weights: pack(used, (slot) => weights[slot]),
  };
  return gzipSync(JSON.stringify(section));
}

export function decodeTokenizer(bytes: Uint8Array): TokenizerData {
  const json = unzip(bytes);
  if (v.is(v.object({ version: v.pipe(v.number(), v.gtValue(VERSION)) }), json))
    throw new InputError("its tokeniser is newer than this Tagsure reads; update Tagsure");
  if (!v.is(SectionSchema, json)) throw new InputError("its tokeniser is damaged; train the model again");
  const [lexicon, weights] = [new Map<number, number>(), new Int16Array(SLOTS)];
  unpack(json.lexicon, (key, value) => lexicon.set(key, value));
  unpack(json.weights, (slot, value) => (weights[slot] = value));
  return { loose: json.loose, bridged: json.bridged, rules: json.rules, lexicon, weights };
}

function unzip(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(gunzipSync(bytes, { maxOutputLength: MAX_MODEL_BYTES }).toString());
  } catch {
    return undefined;
  }
}

function pack(keys: readonly number[], valueOf: (key: number) => number): PackedMap {
  return { steps: keys.map((key, at) => key - (keys[at - 1] ?? 0)), values: keys.map(valueOf) };
}

function unpack({ steps, values }: PackedMap, set: (key: number, value: number) => void): void {
  for (let at = 0, key = 0; at < steps.length; at++) set((key += steps[at]), values[at]);
}
