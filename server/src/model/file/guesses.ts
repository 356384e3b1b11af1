// The section of a model file that holds the guesses for its own words.
import type { KnownGuesses } from "../../engine/tables.js";
import { sharedArray } from "../shared-array.js";
import { encodeSection, SectionReader } from "./section.js";

export function encodeGuesses({ hashes, gaps }: KnownGuesses): Uint8Array {
  return encodeSection([{ raw: hashes }, { raw: gaps }]);
}

export function decodeGuesses(section: Buffer): KnownGuesses {
  const reader = new SectionReader(section);
  return {
    hashes: reader.raw(4, (length) => sharedArray<Int32Array>(Int32Array, length)),
    gaps: reader.raw(1, (length) => sharedArray<Uint8Array>(Uint8Array, length)),
  };
}
