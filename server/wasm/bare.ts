// Most lines of a file that is to be tagged hold nothing but words, and can be tagged without making tokens of them.
import { Ascii, isSpace } from "../src/corpus/characters";
import { grown, Int32Array, Uint8Array, Uint16Array } from "./buffers";
import { MAX_LENGTH, Sentence } from "./sentence";

/** The units in a SIMD register. */
const BLOCK = 8;

export class BareLine {
  text: Uint16Array = new Uint16Array(MAX_LENGTH);
  /** UTF-8. */
  output: Uint8Array = new Uint8Array(0);
  private tagged: Uint16Array = new Uint16Array(0);
  private longestSuffix: i32 = 0;
  /** [tokens] Where each word ends in the text. */
  private ends: Int32Array = new Int32Array(MAX_LENGTH);
  private separator: i32 = 0;
  /** [tags] The separator and the tag. */
  private suffixes: string[] = [];

  constructor(
    private sentence: Sentence,
    private tags: string[],
  ) {}

  /** Sets `output` to the first `end` units of `text` with their tags, and returns its length; or -1. */
  tag(end: i32, separator: i32): i32 {
    if (separator !== this.separator) this.useSeparator(separator);
    const tokens = this.read(end, separator);
    if (tokens < 0 || !this.sentence.tag(tokens)) return -1;
    const room = end + tokens * this.longestSuffix + BLOCK;
    if (room > this.tagged.length) {
      this.tagged = grown(this.tagged, room);
      this.output = new Uint8Array(3 * this.tagged.length);
    }
    const text = changetype<usize>(this.text);
    const tagged = changetype<usize>(this.tagged);
    let to = tagged;
    let start = 0;
    for (let token = 0; token < tokens; start = this.ends[token++]) {
      const suffix = this.suffixes[this.sentence.tags[token]];
      to = copy(to, text + 2 * start, this.ends[token] - start);
      to = copy(to, changetype<usize>(suffix), suffix.length);
    }
    const length = <i32>(copy(to, text + 2 * start, end - start) - tagged) / 2;
    const output = changetype<usize>(this.output);
    return <i32>String.UTF8.encodeUnsafe(tagged, length, output, false, String.UTF8.ErrorMode.REPLACE);
  }

  private useSeparator(separator: i32): void {
    this.separator = separator;
    this.suffixes = [];
    for (let tag = 0; tag < this.tags.length; tag++) {
      this.suffixes.push(String.fromCharCode(separator) + this.tags[tag]);
      this.longestSuffix = max(this.longestSuffix, this.suffixes[tag].length);
    }
    // No suffix may end the memory, since `copy` reads past it.
    heap.alloc(2 * BLOCK);
  }

  /**
   * Gives the sentence the line's words, and returns their number. Returns -1 where the line needs the layout's reader:
   * for a tag, markup, a backslash that escapes no separator, or a word that `mayHideTag`.
   */
  private read(end: i32, separator: i32): i32 {
    const text = this.text;
    const units = this.sentence.units;
    const bounds = this.sentence.bounds;
    let tokens = 0;
    for (let at = 0, length = 0; at < end; at++) {
      const first = length;
      let hasMark = false;
      for (; at < end; at++) {
        let code = text[at];
        if (code < Ascii.SmallA || code > Ascii.SmallZ || code === separator) {
          if (isSpace(code)) break;
          if (code === separator || code === Ascii.LessThan) return -1;
          if (code === Ascii.Backslash && (++at === end || (code = text[at]) !== separator)) return -1;
          if (code === Ascii.Slash || code === Ascii.Underscore || code === Ascii.Bar) hasMark = true;
        }
        units[length++] = code;
      }
      if (length === first) continue;
      if (hasMark && text[at - 1] >= Ascii.A && text[at - 1] <= Ascii.Z) return -1;
      bounds[2 * tokens] = first;
      bounds[2 * tokens + 1] = length;
      this.ends[tokens++] = at;
    }
    return tokens;
  }
}

/** Copies whole blocks, so it reads and writes a little beyond the units. Returns their end. */
function copy(to: usize, from: usize, units: i32): usize {
  for (let at = 0; at < 2 * units; at += 2 * BLOCK) v128.store(to + at, v128.load(from + at));
  return to + 2 * units;
}
