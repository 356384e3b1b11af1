import { tagEdit } from "./read.js";
import type { Cell } from "./sentence.js";

const encoder = new TextEncoder();

/**
 * Writes tags into a text from its start to its end, as `applyEdits` would. It works on the text's UTF-8,
 * because joining two short strings for every token costs more than reading the file does.
 */
export class Rewriter {
  private readonly source: Uint8Array;
  private output: Uint8Array;
  /** How far the source is copied, in bytes and in the UTF-16 units that tokens count. */
  private byte = 0;
  private unit = 0;
  private length = 0;

  constructor(text: string) {
    this.source = encoder.encode(text);
    this.output = new Uint8Array(3 * this.source.length);
  }

  /** Writes a tag, or with `undefined` clears it. */
  write(cell: Cell, tag: string | undefined): void {
    const prefix = tag === undefined ? "" : cell.prefix;
    const text = tag === undefined ? tagEdit(cell, tag).text : cell.syntax.spell(tag);
    this.reserve(3 * (prefix.length + text.length));
    this.copyTo(cell.start);
    if (cell.end > cell.start) {
      const { length } = this;
      this.copyTo(cell.end);
      this.length = length;
    }
    this.append(prefix);
    this.append(text);
  }

  /** Puts UTF-8 in at an offset. */
  insert(offset: number, bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.copyTo(offset);
    const { output, length } = this;
    for (let index = 0; index < bytes.length; index++) output[length + index] = bytes[index];
    this.length += bytes.length;
  }

  /** The whole text, in UTF-8. */
  finish(): Uint8Array {
    const rest = this.source.subarray(this.byte);
    this.output.set(rest, this.length);
    return this.output.subarray(0, this.length + rest.length);
  }

  private copyTo(end: number): void {
    const { source, output } = this;
    let { byte, unit, length } = this;
    while (unit < end) {
      const lead = (output[length++] = source[byte++]);
      unit += lead < 0xf0 ? 1 : 2;
      if (lead >= 0x80) while ((source[byte] & 0xc0) === 0x80) output[length++] = source[byte++];
    }
    this.byte = byte;
    this.unit = unit;
    this.length = length;
  }

  private append(text: string): void {
    const { output, length } = this;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code >= 0x80)
        return void (this.length += encoder.encodeInto(text, output.subarray(length)).written);
      output[length + index] = code;
    }
    this.length += text.length;
  }

  /** Makes room for `bytes` and for all of the source that is left. */
  private reserve(bytes: number): void {
    const needed = this.length + bytes + this.source.length - this.byte;
    if (needed <= this.output.length) return;
    const larger = new Uint8Array(2 * needed);
    larger.set(this.output);
    this.output = larger;
  }
}
