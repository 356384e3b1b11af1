// The edits that write tags into the cells of several layers.
import { InputError } from "../errors.js";
import {
  DASH,
  type Habits,
  hasTag,
  isValue,
  looksFinished,
  markIn,
  upsets,
  withMark,
} from "./layered/blanks.js";
import { featureSeparator } from "./layered/cells.js";
import { canonicalFeats, NONE, Slot, type Slots } from "./layers.js";
import { tagEdit } from "./read.js";
import type { Cell, Edit, Row, Token } from "./sentence.js";
import { notFeaturesMessage, quote, type Tagset, unknownTagMessage } from "./tagset.js";

/** The tag to write in each cell, or `undefined` to clear it. */
export type Changes = ReadonlyMap<Cell, string | undefined>;

/** The tagset's spelling of a tag for this cell. It throws for one that the cell cannot take. */
export function admitted({ layer }: Cell, tag: string | undefined, tagset: Tagset): string | undefined {
  if (tag === undefined) return tag;
  const known = layer ? tagset.of(layer).admit(layer, tag) : tagset.find(tag);
  if (known !== undefined) return known;
  throw new InputError(
    layer === "feats" ? notFeaturesMessage(tag) : unknownTagMessage(tag, tagset.of(layer)),
  );
}

/** The edits for some of one token's cells, in order. Seeing its whole sentence can save a mark in MISC. */
export function cellEdits(
  token: Token,
  changes: readonly [Cell, string | undefined][],
  sentence: readonly Token[] = [token],
): Edit[] {
  // Each hint comes here, and most need no map of changes.
  if (!token.row && changes.length === 1) return [tagEdit(changes[0][0], changes[0][1])];
  const own = new Map(changes);
  return editsOf(token, own, habitsAfter(sentence, own));
}

/** The edits for cells of any of a sentence's tokens, in order. */
export function sentenceEdits(sentence: readonly Token[], changes: Changes): Edit[] {
  const habits = habitsAfter(sentence, changes);
  return sentence.flatMap((token) => editsOf(token, changes, habits));
}

/** The same where every open cell of the file is being filled, so that no mark need say which are done. */
export function fillingEdits(sentence: readonly Token[], changes: Changes): Edit[] {
  const { layers, named } = sentence[0].row?.format ?? {};
  const fills = (layer: string): boolean =>
    layers!.some(({ kind, isContext }) => kind === layer && !isContext);
  const habits = named && {
    ...named.habits,
    hasLemmas: named.habits.hasLemmas || fills("lemma"),
    hasFeatures: named.habits.hasFeatures || fills("feats"),
  };
  return sentence.flatMap((token) => editsOf(token, changes, habits, true));
}

/** A file that has begun neither lemmas nor features is an ordinary treebank from the first token that has both. */
function habitsAfter(sentence: readonly Token[], changes: Changes): Habits | undefined {
  const habits = sentence[0]?.row?.format.named!.habits;
  if (!habits || habits.hasFeatures || habits.hasLemmas) return habits;
  const isWhole = (token: Token): boolean => {
    const values = valuesAfter(token, changes);
    return !!token.row!.misc && isValue(values[Slot.lemma]) && isValue(values[Slot.feats]);
  };
  if (!sentence.some(isWhole)) return habits;
  const hasTags =
    habits.hasTags || sentence.some((token) => isWhole(token) && hasTag(valuesAfter(token, changes)));
  return { ...habits, hasTags, hasLemmas: true, hasFeatures: true };
}

function valuesAfter({ row, cells }: Token, changes: Changes): Slots {
  const values = [...row!.values];
  for (const cell of cells) {
    const tag = changes.get(cell);
    // Whether `_` is a lemma depends on the token, and not on what is written.
    const isBlank = tag === undefined || (tag === NONE && values[Slot[cell.layer!]] !== NONE);
    if (changes.has(cell)) values[Slot[cell.layer!]] = isBlank ? "" : tag;
  }
  return values;
}

function editsOf(token: Token, changes: Changes, habits: Habits | undefined, isFilling = false): Edit[] {
  const { row, cells } = token;
  const changed = cells.filter((cell) => changes.has(cell));
  if (!row || !habits || changed.length === 0) return changed.map((cell) => tagEdit(cell, changes.get(cell)));

  const values = valuesAfter(token, changes);
  const feats = cells.find(({ layer }) => layer === "feats");
  const isDone =
    !!feats && (changes.has(feats) ? changes.get(feats) : (feats.tag ?? feats.foreignTag)) !== undefined;
  const isMisread = !isValue(values[Slot.feats]) && looksFinished(habits, values) !== isDone;
  const needsDash = !row.misc && isMisread && (habits.hasDashes || !isFilling);
  const edits: Edit[] = [];
  // A row that stops short gets its cells in order, each after those that the one before has added.
  let added = 0;
  for (const cell of changed.sort((a, b) => a.start - b.start || a.prefix.length - b.prefix.length)) {
    const tag = changes.get(cell);
    const text =
      tag === undefined
        ? undefined
        : cell === feats && tag === NONE && needsDash
          ? DASH
          : spelt(tag, cell, row);
    const wasBlank = cell.end - cell.start === 1 && row.values[Slot[cell.layer!]] === "";
    if ((text ?? NONE) === NONE && wasBlank) continue;
    const edit = tagEdit({ ...cell, prefix: cell.prefix.slice(added) }, text);
    if (added > 0) edits[edits.length - 1].text += edit.text;
    else if (cell.prefix !== "" && edits.at(-1)?.end === edit.start)
      edits[edits.length - 1].text += edit.text;
    else edits.push(edit);
    if (cell.prefix !== "" && text !== undefined) added = cell.prefix.length + 1;
  }
  if (row.misc && feats) {
    const { start, end, text } = row.misc;
    const needsMark = isFilling ? isMisread && !isDone : isMisread || upsets(habits, values);
    const mark = needsMark ? isDone : undefined;
    if (mark !== markIn(text)) edits.push({ start, end, text: withMark(text, mark) });
  }
  return edits.sort((a, b) => a.start - b.start);
}

/** A tag as the file must hold it. Where cells cannot be quoted, `_` stands for a character that would end a lemma. */
function spelt(tag: string, { layer }: Cell, { format }: Row): string {
  if (layer === "feats") {
    const feats = canonicalFeats(tag);
    if (feats === undefined) throw new InputError(notFeaturesMessage(tag));
    return feats.replaceAll("|", featureSeparator(format));
  }
  const text = tag.trim();
  if (text === "" || (layer === "lemma" ? /[\t\r\n]/ : /\s/).test(text))
    throw new InputError(`${quote(tag)} cannot be written as ${layer === "lemma" ? "a lemma" : "a tag"}`);
  if (layer !== "lemma" || format.quoting || format.separator === "\t") return text;
  const parted = text.replaceAll(format.separator, NONE);
  return format.layout === "tok" ? parted.replace(/\s/g, NONE) : parted;
}
