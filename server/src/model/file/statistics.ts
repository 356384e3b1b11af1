// The section of a model file that holds its counts arranged for look-up, which takes longer to work out than to read.
import { FIRST_TAG, LEVELS } from "../../engine/codes.js";
import type { CountTable, Statistics } from "../../engine/tables.js";
import { type Counts, pairSizes } from "../counts/counts.js";
import { lexiconOf } from "../counts/lexicon.js";
import { isWithin } from "./arrays.js";
import { checkFit, encodeSection, type Part, SectionReader } from "./section.js";

const MAX_COUNT = 2 ** 30;

export function encodeStatistics(statistics: Statistics): Uint8Array {
  const { lexicon, kinship, shares, next, previous, pairs, shapes, endings } = statistics;
  const tables = [lexicon.table, kinship, pairs, ...next, ...previous];
  return encodeSection([
    { raw: shares },
    ...[shapes, endings].map((integers) => ({ integers })),
    ...tables.flatMap(({ first, counts, columns }): Part[] => [
      { integers: first, sorted: true },
      ...[counts, ...columns.slice(1)].map((integers) => ({ integers })),
    ]),
  ]);
}

export function decodeStatistics(section: Buffer, counts: Counts): Statistics {
  const reader = new SectionReader(section);
  const [words, , codes] = pairSizes(counts);
  const [tags, keys] = [counts.tags.length, counts.keys.length];
  const shares = reader.raw(8, (length) => new Float64Array(length));
  const [shapes, endings] = [reader.integers(), reader.integers()];
  const anyCode: Range = [0, codes];
  const lexicon = lexiconOf(counts, readTable(reader, words, 1, [[FIRST_TAG, codes]]));
  const kinship = readTable(reader, tags, 0, [[0, tags]]);
  const pairs = readTable(reader, keys, 1, [[0, keys], anyCode, anyCode]);
  const sizes = [1, shapes.length + 1, endings.length + 1, keys];
  const [next, previous] = [0, 1].map(() =>
    Array.from({ length: LEVELS }, (_, level) => readTable(reader, sizes[level], 1, [anyCode, anyCode])),
  );
  checkFit(
    shares.length === codes && shares.every((share, code) => code === 1 || (share > 1e-12 && share <= 1)),
  );
  return { lexicon, kinship, shares, next, previous, pairs, shapes, endings };
}

type Range = [low: number, end: number];

/** The first column is left empty, since `first` gives it. */
function readTable(reader: SectionReader, groups: number, leastCount: number, ranges: Range[]): CountTable {
  const first = reader.integers(true);
  const counts = reader.integers();
  const columns = ranges.map(() => reader.integers());
  checkFit(
    first.length === groups + 1 &&
      isWithin(first, 0, counts.length + 1) &&
      isWithin(counts, leastCount, MAX_COUNT) &&
      columns.every((column, at) => column.length === counts.length && isWithin(column, ...ranges[at])),
  );
  return { first, counts, columns: [new Int32Array(), ...columns] };
}
