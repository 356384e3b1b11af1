// The engine's entry in WebAssembly. An instance serves one model, and model/compiled.ts drives it.
import { Guesser, Source } from "../src/engine/tables";
import { BareLine } from "./bare";
import { Int32Array, Uint8Array, Uint16Array } from "./buffers";
import { field } from "./read";
import { Sentence } from "./sentence";

export { MAX_LENGTH } from "./sentence";

let sentence = changetype<Sentence>(0);
let line = changetype<BareLine>(0);

export function open(): void {
  sentence = new Sentence(field<Source>("source"), field<Guesser>("guesser"));
  line = new BareLine(sentence, field<string[]>("tags"));
}

export function isFull(): bool {
  return sentence.engine.isFull;
}

export function units(): Uint16Array {
  return sentence.units;
}

export function bounds(): Int32Array {
  return sentence.bounds;
}

export function tag(tokens: i32): Int32Array | null {
  return sentence.tag(tokens) ? sentence.tags : null;
}

export function text(): Uint16Array {
  return line.text;
}

export function tagLine(length: i32, separator: i32): i32 {
  return line.tag(length, separator);
}

export function output(): Uint8Array {
  return line.output;
}
