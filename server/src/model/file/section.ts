// A section of a model file that is a line of JSON and then arrays.
import * as v from "valibot";
import { InputError } from "../../errors.js";
import { validate } from "../../validate.js";
import { fromPlanes, toPlanes } from "./arrays.js";

/** An array of integers is stored as planes, and as differences if it is `sorted`. The bytes of any other are copied. */
export type Part = { integers: Int32Array; sorted?: boolean } | { raw: ArrayBufferView };

const SizesSchema = v.array(v.pipe(v.number(), v.integer(), v.minValue(0)));

export function encodeSection(parts: readonly Part[]): Uint8Array {
  const pieces = parts.map((part) =>
    "raw" in part
      ? new Uint8Array(part.raw.buffer, part.raw.byteOffset, part.raw.byteLength)
      : toPlanes(part.integers, part.sorted ?? false),
  );
  return Buffer.concat([Buffer.from(`${JSON.stringify(pieces.map(({ length }) => length))}\n`), ...pieces]);
}

/** Gives a section's parts back, in their order. */
export class SectionReader {
  private readonly pieces: Buffer[];

  constructor(section: Buffer) {
    let offset = section.indexOf("\n") + 1;
    const sizes = validate(SizesSchema, JSON.parse(section.toString("utf8", 0, offset)));
    this.pieces = sizes.map((size) => section.subarray(offset, (offset += size)));
    if (offset !== section.length) throw new InputError("wrong size");
  }

  integers(sorted = false): Int32Array {
    return fromPlanes(this.next(4), sorted);
  }

  /** `make` is given the array's length. */
  raw<T extends ArrayBufferView>(width: number, make: (length: number) => T): T {
    const piece = this.next(width);
    const array = make(piece.length / width);
    new Uint8Array(array.buffer).set(piece);
    return array;
  }

  private next(width: number): Buffer {
    const piece = this.pieces.shift();
    if (!piece || piece.length % width !== 0) throw new InputError("wrong size");
    return piece;
  }
}

export function checkFit(isSound: boolean): void {
  if (!isSound) throw new InputError("its tables do not fit together");
}
