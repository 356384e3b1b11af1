import type { DecoderStream } from "iconv-lite";
import { InputError } from "../errors.js";
import { iconv } from "../libraries.js";

/** Turns one file's bytes into text and back, so that what is read and written again is the same bytes. */
export interface Codec {
  /** Whether it leaves U+FFFD for bad bytes, as an editor does. */
  isLenient?: boolean;
  /** Call without bytes at the end. Bytes that are not text in the encoding come out as NUL. */
  decode(bytes?: Buffer): string;
  /** Takes a string, or its UTF-8. */
  encode(text: string | Uint8Array): string | Uint8Array;
}

const UTF8 = /^utf[-_]?8(?:[-_]?(?:sig|bom))?$/i;

export function isEncoding(name: string): boolean {
  return UTF8.test(name) || iconv().encodingExists(name);
}

export function codecFor(given = "utf-8", isLenient = false): Codec {
  if (!isEncoding(given)) throw new InputError(`unknown encoding ${JSON.stringify(given)}`);
  if (UTF8.test(given) && !isLenient) return utf8();
  let name = UTF8.test(given) ? "utf-8" : given;
  let decoder: DecoderStream | undefined;
  return {
    isLenient,
    decode(bytes) {
      // The library would read plain "utf-16" in the order of its mark, but write it in an order of its own.
      if (!decoder) name = name.replace(/^utf-?16$/i, bytes?.[0] === 0xfe ? "utf-16be" : "utf-16le");
      decoder ??= iconv().getDecoder(name, { stripBOM: false });
      const text = bytes ? decoder.write(bytes) : (decoder.end() ?? "");
      return isLenient ? text : text.replace(/[\uFFFD\uFFFE]/, "\0");
    },
    encode(content) {
      const text = Buffer.from(content).toString();
      const bytes = iconv().encode(text, name, { addBOM: false });
      if (iconv().decode(bytes, name, { stripBOM: false }) === text) return bytes;
      throw new InputError(
        `a tag or a word cannot be written in ${given}; export another layout, which is in UTF-8`,
      );
    },
  };
}

function utf8(): Codec {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  return {
    decode(bytes) {
      try {
        return decoder.decode(bytes, { stream: bytes !== undefined });
      } catch {
        // The lines before the fault are kept so that the message can name its line.
        return `${/^\uFFFD{0,3}[^\uFFFD]*/.exec(bytes?.toString() ?? "")![0]}\0`;
      }
    },
    encode: (text) => text,
  };
}
