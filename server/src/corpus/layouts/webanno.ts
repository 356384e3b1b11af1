// WebAnno TSV 3, as INCEpTION exports it. The header lists each layer's features, and each feature is a column.
import { InputError } from "../../errors.js";
import { Fit, type Layer, type Layout } from "../format.js";
import { addRow, splitCells, valueIn } from "../rows/cells.js";
import { chooseColumn, fitOf, uposOrXpos } from "../rows/tag-column.js";
import { ambiguity, columnsOf, type Sample } from "../sample.js";
import { cellOf, type CellSyntax } from "../sentence.js";
import { marksSpans } from "../spans.js";
import { quote, Tagset } from "../tagset.js";

const FORM_COLUMN = 3;
const RESERVED = /[\\[\]|_;*]|->/g;
/** Unescaped, these join the values of several annotations, or number one that covers several tokens. */
const NOT_TOKEN_LEVEL = /^(?:[^\\|[]|\\.)*[|[]/;

/** `_` is no annotation, and `*` an annotation whose feature has no value. */
const NO_ANNOTATION: CellSyntax = { spell: (tag) => tag.replace(RESERVED, "\\$&"), blank: "_" };
const NO_VALUE: CellSyntax = { ...NO_ANNOTATION, blank: "*" };

interface Feature extends Layer {
  type: string;
  /** Relations, chains and slots point at other annotations. */
  isPlain: boolean;
}

export const webanno: Layout = {
  title: "WebAnno TSV",

  fit: ({ text }) => (/^\uFEFF?#FORMAT=WebAnno TSV/.test(text) ? Fit.Declared + 1 : Fit.None),

  format(sample) {
    if (!/^\uFEFF?#FORMAT=WebAnno TSV 3/.test(sample.text)) {
      throw new InputError(
        "the file does not start with #FORMAT=WebAnno TSV 3, the one version that is read",
      );
    }
    const features = featuresOf(sample.text);
    const column = tagColumnOf(sample, features);
    const { name, type, isPlain, open } = features[column - FORM_COLUMN - 1] ?? {};
    if (!isPlain) throw ambiguity(`column ${column} is no feature of a span layer`, "column");
    const siblings = features.filter((each) => each.type === type && each.column !== column);
    return {
      layout: "webanno",
      separator: "\t",
      formColumn: FORM_COLUMN,
      layers: [
        { name, column, open },
        ...siblings.map(({ name, column }) => ({ name, column, open: ["_"] })),
      ],
      multiline: true,
      comments: ["#"],
      width: FORM_COLUMN + features.length,
    };
  },

  classifier: () => (text, start) => (text[start] === "#" ? "skip" : "content"),

  read(reading) {
    const { text, start, end, format, tokens, tagset } = reading;
    const { width = 0, layers } = format;
    const bounds = splitCells(text, start, end, "\t");
    const filled =
      splitCells(text.slice(start, end).trimEnd(), 0, text.slice(start, end).trimEnd().length, "\t").length /
      2;
    const [id, value] = [1, layers[0].column].map((column) => valueIn(text, bounds, column));
    if (filled !== width) return `the header declares ${width} columns, but the row has ${filled}`;
    if (!/^\d+-\d+(?:\.\d+)?$/.test(id)) return `${quote(id)} is not a token's number, such as 1-2`;
    if (NOT_TOKEN_LEVEL.test(value) || (id.includes(".") && value !== "_")) {
      return `${quote(value)} does not annotate just one whole token, so this layer cannot be written back`;
    }
    if (id.includes(".")) return undefined;
    const fault = addRow(reading, bounds);
    if (fault !== undefined) return fault;
    const token = tokens[tokens.length - 1];
    const cell = cellOf(token);
    const written = cell.tag ?? cell.foreignTag;
    token.form = unescape(token.form);
    cell.tag = written && tagset.find(unescape(written));
    cell.foreignTag = written && cell.tag === undefined ? unescape(written) : undefined;
    const hasOtherValues = token.cells
      .slice(1)
      .some(({ tag, foreignTag }) => (tag ?? foreignTag) !== undefined);
    cell.syntax = hasOtherValues || value === "*" ? NO_VALUE : NO_ANNOTATION;
    return undefined;
  },

  describe: ({ layers: [{ name }] }) => `WebAnno ${name}`,
};

function featuresOf(text: string): Feature[] {
  const features: Feature[] = [];
  for (const [, kind, declaration] of text.matchAll(/^#T_(SP|CH|RL)=(.*)/gm)) {
    const [type, ...names] = declaration.trim().split("|");
    // A layer without features still has a column.
    for (const [index, name] of (names.length > 0 ? names : [""]).entries()) {
      const isPlain =
        kind === "SP" && name !== "" && ![name, names[index - 1]].some((each) => each?.startsWith("ROLE_"));
      features.push({ name, type, isPlain, column: FORM_COLUMN + features.length + 1, open: ["_", "*"] });
    }
  }
  return features;
}

/** The feature that holds the model's tags, or else the part of speech. In an entity layer `_` is no open cell, but no entity. */
function tagColumnOf({ options: { column: stated }, lines, tagset }: Sample, features: Feature[]): number {
  if (typeof stated === "number") return stated;
  const rows = lines.filter(({ text }) => /^\d/.test(text)).map(({ text }) => text.split("\t"));
  const columns = columnsOf(rows.map((cells) => cells.map((cell) => (cell === "*" ? "_" : unescape(cell)))));
  const plain = features.filter(({ isPlain, type }) => isPlain && !/Entity$|Lemma$/.test(type));
  const fitting = plain.filter(({ column }) => fitOf(columns[column - 1] ?? [], tagset) > 0.5);
  const [coarse, fine] = ["coarseValue", "PosValue"].map((name) => plain.find((each) => each.name === name));
  if (fine && (stated || fitting.every(({ type }) => type === fine.type)) && !marksSpans(tagset.tags)) {
    const name = stated ?? uposOrXpos(tagset, coarse && columns[coarse.column - 1], columns[fine.column - 1]);
    return (fitting.length === 1 && !stated ? fitting[0] : name === "upos" ? (coarse ?? fine) : fine).column;
  }
  const candidates =
    fitting.length > 0 || tagset === Tagset.ANY
      ? fitting.length > 0
        ? fitting
        : plain
      : plain.filter(({ type }) => /pos/i.test(type));
  if (candidates.length > 0)
    return chooseColumn(
      columns,
      candidates.map(({ column }) => column),
      tagset,
    );
  throw ambiguity(
    "no layer holds parts of speech or the model's tags, and only layers with a tag for every token can be written back",
    "column",
  );
}

function unescape(text: string): string {
  return text.replace(
    /\\(->|.)/g,
    (_, escaped: string) => ({ t: "\t", n: "\n", r: "\r" })[escaped] ?? escaped,
  );
}
