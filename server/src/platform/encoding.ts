import iconv from "iconv-lite";
import { InputError } from "../errors.js";

/** Turns bytes into text and back, so that what is read and written again is the same bytes. */
export interface Codec {
  /** Call without bytes at the end. Bytes that are not text in the encoding come out as NUL. */
  decode(bytes?: Buffer): string;
  /** Takes a string, or its UTF-8. */
  encode(text: string | Uint8Array): string | Uint8Array;
}

export function codecFor(name = "utf-8"): Codec {
  if (/^utf[-_]?8(?:[-_]?(?:sig|bom))?$/i.test(name)) return utf8();
  // Plain "utf-16" would be written back in an order of the library's choosing.
  const encoding = name.replace(/^utf-?16$/i, "utf-16le");
  if (!iconv.encodingExists(encoding)) throw new InputError(`unknown encoding ${JSON.stringify(name)}`);
  const decoder = iconv.getDecoder(encoding, { stripBOM: false });
  return {
    decode: (bytes) => (bytes ? decoder.write(bytes) : (decoder.end() ?? "")).replace(/[\uFFFD\uFFFE]/, "\0"),
    encode(content) {
      const text = Buffer.from(content).toString();
      const bytes = iconv.encode(text, encoding, { addBOM: false });
      if (iconv.decode(bytes, encoding, { stripBOM: false }) === text) return bytes;
      throw new InputError(`a tag cannot be written in ${name}; convert with --output`);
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
