import { MAX_CANDIDATES } from "../engine/weights/emissions.js";
import { kindOf } from "../engine/words/kinds.js";
import type { TrainedModel } from "./trained.js";

/** What server/wasm/main.ts exports. An array is given as its address. */
interface Exports {
  memory: WebAssembly.Memory;
  MAX_LENGTH: WebAssembly.Global;
  open(): void;
  isFull(): number;
  units(): number;
  bounds(): number;
  tag(tokens: number): number;
  text(): number;
  tagLine(length: number, separator: number): number;
  output(): number;
}

/** A sentence that might have more edges is left to JavaScript, which can refuse it with a message. */
const MAX_EDGES = 2 ** 24;

/**
 * Finds the most probable tags of sentences with nothing confirmed, by a model's `Engine` in WebAssembly.
 * It gives nothing for a very long sentence, or where `Viterbi` gives up.
 */
export class CompiledTagger {
  private instance: Exports | undefined;
  private view = Buffer.alloc(0);
  private readonly maxLength: number;

  constructor(
    private readonly code: WebAssembly.Module,
    private readonly model: TrainedModel,
  ) {
    this.start();
    const candidates = Math.min(model.tags.length, model.source.hasSpans ? Infinity : MAX_CANDIDATES);
    this.maxLength = Math.min(this.exports.MAX_LENGTH.value, MAX_EDGES / candidates ** 2);
  }

  tag(forms: readonly string[]): string[] | undefined {
    const text = forms.join("");
    if (!this.makeRoom(Math.max(text.length, forms.length))) return undefined;
    const { exports, memory } = this;
    memory.write(text, exports.units(), "utf16le");
    for (let token = 0, end = 0, at = exports.bounds(); token < forms.length; token++) {
      at = memory.writeInt32LE(end, at);
      at = memory.writeInt32LE((end += forms[token].length), at);
    }
    const tagsAt = exports.tag(forms.length);
    if (tagsAt === 0) return undefined;
    return forms.map((_, token) => this.model.tags[this.memory.readInt32LE(tagsAt + 4 * token)]);
  }

  /** A line of words with their tags, in UTF-8 that is good until the next call; or nothing if it needs its layout's reader. */
  tagLine(line: string, separator: string): Uint8Array | undefined {
    if (!this.makeRoom(line.length)) return undefined;
    const { exports } = this;
    this.memory.write(line, exports.text(), "utf16le");
    const length = exports.tagLine(line.length, separator.charCodeAt(0));
    return length < 0 ? undefined : new Uint8Array(this.memory.buffer, exports.output(), length);
  }

  private get exports(): Exports {
    return this.instance!;
  }

  /** A view of the memory is emptied whenever it grows. */
  private get memory(): Buffer {
    return this.view.length > 0 ? this.view : (this.view = Buffer.from(this.exports.memory.buffer));
  }

  private makeRoom(length: number): boolean {
    if (this.exports.isFull()) this.start();
    return length <= this.maxLength;
  }

  private start(): void {
    const { source, data, tags } = this.model;
    const host = this.hostAt({ source, guesser: data.guesser, tags });
    // The old instance is let go first, since there may be addresses for only one.
    this.instance = undefined;
    this.view = Buffer.alloc(0);
    this.instance = new WebAssembly.Instance(this.code, { host }).exports as unknown as Exports;
    this.exports.open();
  }

  /** What server/wasm/host.ts declares. */
  private hostAt(root: object): WebAssembly.ModuleImports {
    const { model } = this;
    // The values that the reader has entered, and last the one that it stands at.
    const path: unknown[] = [root];
    const here = <T>(): T => path[path.length - 1] as T;
    const enterItem = (key: string | number): boolean => (
      path.push(here<Record<string, unknown>>()[key]),
      here() !== null
    );
    const textAt = (address: number, length: number): string =>
      this.memory.toString("utf16le", address, address + 2 * length);
    return {
      enterField: (name: number, length: number) => enterItem(textAt(name, length)),
      enterItem,
      enterSpelling(form: number, length: number) {
        const { key, casing, isSmall, closes } = model.spell(textAt(form, length));
        path.push([key, casing, isSmall, closes]);
      },
      enterJoined: () => path.push(here<string[]>().join("\n")),
      leave: () => path.pop(),
      readNumber: here,
      readLength: () => here<unknown[]>().length,
      readCells: (address: number) => {
        const { buffer, byteOffset, byteLength } = here<ArrayBufferView>();
        this.memory.set(new Uint8Array(buffer, byteOffset, byteLength), address);
      },
      readText: (address: number) => this.memory.write(here(), address, "utf16le"),
      mayFollow: model.speller.mayFollow,
      kindOf,
    };
  }
}
