import { fileURLToPath } from "node:url";
import type { Position, TextDocumentContentChangeEvent } from "vscode-languageserver";
import { type Format, type FormatOptions, layerIn } from "../corpus/format.js";
import { describeFormat } from "../corpus/layouts/layouts.js";
import { recogniseFormat } from "../corpus/recognise.js";
import { SAMPLE_LENGTH } from "../corpus/sample.js";
import type { Tagset } from "../corpus/tagset.js";
import { Analysis } from "../document/analysis.js";
import { CorpusDocument } from "../document/document.js";
import { DocumentLessons } from "../document/lessons.js";
import { InputError } from "../errors.js";
import type { Tagging } from "../tagger/findings.js";
import { type Project, readOptionsFor } from "./project.js";
import type { Source } from "./source.js";

/** How a text is held until its layout is known: in few, large segments. */
const UNREAD: Format = {
  layout: "columns",
  separator: "\t",
  layers: [layerIn(2)],
  formColumn: 1,
  multiline: true,
};
/** Recognising the layout is quick enough for every key only on a text this short. */
const SHORT_TEXT = 2000;

export function pathOf(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}

/** A document in the editor, with the layout that it is read in and what is known of it. */
export class OpenFile {
  readonly path: string | undefined;
  readonly document: CorpusDocument;
  project?: Project;
  /** What the user chose with Set Layout. */
  chosenLayout: FormatOptions = {};
  /** Why the layout is not known. */
  layoutFault?: string;
  /** Where the user is looking or working. */
  focus: Position = { line: 0, character: 0 };
  lessons?: DocumentLessons;
  private current?: Analysis;
  /** The text waits here until its layout is known, so that it is cut only once. */
  private unread?: string;
  /** The start of the text, and the options, that the layout was last recognised from. */
  private recognised?: { sample: string; options: string };

  constructor(uri: string, version: number, text: string) {
    this.path = pathOf(uri);
    this.document = new CorpusDocument(uri, version, "", UNREAD);
    this.unread = text;
  }

  /** Absent while the file has no model or no layout. */
  get analysis(): Analysis | undefined {
    return this.layoutFault === undefined ? this.current : undefined;
  }

  get layout(): string | undefined {
    return this.lessons && this.layoutFault === undefined ? describeFormat(this.document.format) : undefined;
  }

  get source(): Source {
    const path = this.path ?? this.document.uri;
    const options = readOptionsFor(this.project, path, this.chosenLayout);
    return { path, options, text: this.unread ?? this.document.text() };
  }

  useTagging(tagging: Tagging | undefined): void {
    this.current = tagging && new Analysis(this.document, tagging);
  }

  useTagset(tagset: Tagset | undefined): void {
    if (tagset === this.lessons?.tagset) return;
    this.lessons = tagset && new DocumentLessons(this.document, tagset);
    this.recognised = undefined;
  }

  change(version: number, changes: readonly TextDocumentContentChangeEvent[]): void {
    const { document } = this;
    if (this.unread !== undefined) this.cut(UNREAD);
    let isSweeping = changes.length > 10;
    for (const change of changes) {
      if ("range" in change) {
        document.edit(change.range, change.text);
        this.focus = change.range.start;
      } else {
        document.reset(change.text, document.format);
      }
      isSweeping ||= !("range" in change) || change.text.length > 200;
    }
    document.version = version;
    if (isSweeping || document.text(SHORT_TEXT).length < SHORT_TEXT) this.recogniseLayout();
  }

  /** Returns whether the layout changed. It is cheap when neither the options nor the start of the text have. */
  recogniseLayout(): boolean {
    if (!this.lessons) return false;
    const name = this.path ?? this.document.uri;
    const options = readOptionsFor(this.project, name, this.chosenLayout);
    const sample = (this.unread ?? this.document.text(SAMPLE_LENGTH + 1)).slice(0, SAMPLE_LENGTH + 1);
    if (sample === this.recognised?.sample && JSON.stringify(options) === this.recognised.options)
      return false;
    // A copy, since a slice would keep the whole of a replaced text alive.
    this.recognised = { sample: structuredClone(sample), options: JSON.stringify(options) };

    const faultBefore = this.layoutFault;
    let format = UNREAD;
    try {
      format = recogniseFormat(sample, name, options, this.lessons.tagset);
      this.layoutFault = undefined;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.layoutFault = error.message;
    }
    const isNew =
      this.unread !== undefined || JSON.stringify(format) !== JSON.stringify(this.document.format);
    if (isNew) this.cut(format);
    return isNew || faultBefore !== this.layoutFault;
  }

  private cut(format: Format): void {
    this.document.reset(this.unread ?? this.document.text(), format);
    this.unread = undefined;
  }
}
