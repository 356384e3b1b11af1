import { InputError } from "../errors.js";
import { Fit, type Format, type FormatOptions, type Layout } from "./format.js";
import { forFirstLayer, namedColumns, withLayers } from "./layered/choose.js";
import { LAYOUTS } from "./layouts/layouts.js";
import { ambiguity, type Sample, sampleOf } from "./sample.js";
import type { Tagset } from "./tagset.js";

/** Formats whose lines would pass for tokens, but which cannot be written back. */
const UNREADABLE: [name: string, mark: RegExp][] = [
  ["Markdown, with a code fence or a table", /^\s*```\w*[ \t]*[\r\n]|[\r\n]\| ?:?-{3,}:? ?\|/],
  ["JSON", /^\s*(?:\[\s*){0,2}(?:\{\s*"[^"\r\n]*"\s*:|\[\s*"[^"\s]*",)/],
  ["bracketed trees", /^\s{0,99}\((?:[A-Z][^\s()]*)?\s*\([A-Z][^\s()]*\s[^]{0,999}?\S\) ?\)/m],
  ["a NEGRA export", /^#BOS \d/m],
  ["CaboCha or KNP", /^\* (?:\d+ )?-?\d+[DPAI](?: |$)/m],
  ["Shakti Standard Format", /^[\d.]+\t\(\(\t/m],
  ["a Constraint Grammar stream", /^"<.{1,99}>"\s+"/m],
  ["a CHAT transcript", /^@(?:Begin\s*$|Participants:\t)/m],
  ["Toolbox", /^\\(?:_sh|ref|tx) /m],
  ["brat standoff", /^T\d+\t\w+ \d+ \d+\t/m],
  ["a Praat TextGrid", /^File type = "ooTextFile/m],
];

/** In every row of a spot-check sheet. Read as a corpus, it would get hints, and teach its answers to the model. */
export const SHEET_MARK = /v\d+ seed=\d+ sample=\d+\/\d/;

/** Completes the options from the file's name and first lines. Throws, naming the option, where they leave a doubt. */
export function recogniseFormat(text: string, name: string, options: FormatOptions, tagset: Tagset): Format {
  const sample = sampleOf(text, name, ...forFirstLayer(options, tagset));
  if (SHEET_MARK.test(sample.text)) throw new InputError("this is a spot-check sheet, not a corpus");
  const format = (options.layout ? LAYOUTS[options.layout] : layoutOf(sample)).format(sample);
  if (!format.suffixes && format.layers.some(({ column }) => column === format.formColumn)) {
    throw ambiguity(`the form and the tag are both in column ${format.formColumn}`, "column");
  }
  if (sample.header) format.heading = sample.text.slice(0, sample.header.end);
  if (options.comment !== undefined) format.comments = [options.comment];
  const { feats, deprel, misc } = namedColumns(format, sample.text);
  if (feats ?? deprel ?? misc) format.typoColumns = { feats, deprel, misc };
  return withLayers(format, sample, options, tagset);
}

function layoutOf(sample: Sample): Layout {
  const [best, second] = Object.values(LAYOUTS)
    .map((layout) => ({ layout, fit: layout.fit(sample) }))
    .sort((a, b) => b.fit - a.fit);
  const unreadable = best.fit < Fit.Declared && UNREADABLE.find(([, mark]) => mark.test(sample.text));
  if (unreadable) throw new InputError(`this looks like ${unreadable[0]}, which Tagsure cannot tag in place`);
  if (best.fit > second.fit) return best.layout;
  throw ambiguity(`the lines may hold ${best.layout.title} or ${second.layout.title}`, "layout");
}
