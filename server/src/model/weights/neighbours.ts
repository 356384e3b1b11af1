import { grown } from "../../hmm/lattice.js";
import { type CountTable, seek } from "../counts/count-table.js";
import { LEVELS } from "../counts/statistics.js";
import { Entry, Node } from "./entry.js";

export interface Level {
  table: CountTable;
  backoff: number;
  power: number;
}

/**
 * What a tagged word says about the tag on one side of it, as rows of weights indexed by that tag's code.
 *
 * Each level refines the distribution p of the level before it by its own counts c, which sum to n, and
 * multiplies the weights by the change:
 *
 *     p'(u) = (c(u) + m · p(u)) / (n + m),   m = backoff · distinct tags seen
 *     weight'(u) = weight(u) · (p'(u) / p(u)) ^ power
 */
export class Neighbours {
  /** Rows of weights. Below the last level, each is followed by its distribution. */
  rows = new Float32Array(4096);
  private used = 1;
  /** [LEVELS - 1][groups] Where the group's block starts in `shared`, or 0. */
  private readonly blocks: Int32Array[];
  /** Blocks of [codes]: the offset in `rows` of a row that the words of a group share, or 0. */
  private shared = new Int32Array(1024);
  private sharedUsed = 1;

  constructor(
    private readonly field: Node.NextRow | Node.PreviousRow,
    private readonly levels: Level[],
    private readonly shares: Float64Array,
    private readonly rootWeight: (code: number, beside: number) => number,
  ) {
    this.blocks = levels.slice(0, -1).map(({ table }) => new Int32Array(table.first.length));
  }

  /** How much of the buffers is in use. */
  get cells(): number {
    return this.used + this.sharedUsed;
  }

  clear(): void {
    this.used = this.sharedUsed = 1;
    for (const offsets of [this.shared, ...this.blocks]) offsets.fill(0);
  }

  /** Gives each of the entry's nodes the offset in `rows` of its weights. */
  setRows(ints: Int32Array, entry: number, groups: readonly number[]): void {
    const { first, columns } = this.levels[LEVELS - 1].table;
    const codes = columns[1];
    const id = groups[LEVELS - 1];
    // The nodes and the word's own counts are both in the order of their codes.
    let row = id > 0 ? first[id] : 0;
    const endOfRows = id > 0 ? first[id + 1] : 0;
    const end = entry + Entry.Nodes + Node.Length * ints[entry + Entry.Size];
    for (let node = entry + Entry.Nodes; node < end; node += Node.Length) {
      const code = ints[node + Node.Code];
      while (row < endOfRows && codes[row] < code) row++;
      const start = row;
      while (row < endOfRows && codes[row] === code) row++;
      const parent = this.sharedRow(LEVELS - 2, groups, code);
      ints[node + this.field] = row > start ? this.refine(parent, LEVELS - 1, start, row) : parent;
    }
  }

  /**
   * The factor by which the weight for `beside` changes when `times` of its observations are forgotten.
   * With `againstRivals`, the part of the change that the whole row shares is left out.
   */
  forget(
    groups: readonly number[],
    code: number,
    beside: number,
    times: number,
    againstRivals: boolean,
  ): number {
    let kept = this.shares[beside];
    let left = kept;
    let factor = 1;
    for (let level = 0; level < LEVELS; level++) {
      const { table, backoff, power } = this.levels[level];
      if (groups[level] < 0) continue;
      const start = seek(table, groups[level], code);
      const end = endOfRun(table, groups[level], code, start);
      let count = 0;
      let total = 0;
      for (let row = start; row < end; row++) {
        total += table.counts[row];
        if (table.columns[2][row] === beside) count = table.counts[row];
      }
      if (total === 0) continue;
      const gone = Math.min(times, count);
      const mass = backoff * (end - start);
      const before = left / kept;
      kept = (count + mass * kept) / (total + mass);
      left = (count - gone + mass * left) / (total - (againstRivals ? 0 : gone) + mass);
      factor *= (left / kept / before) ** power;
    }
    return factor;
  }

  private sharedRow(level: number, groups: readonly number[], code: number): number {
    while (groups[level] < 0) level--;
    const block = this.blocks[level][groups[level]] || this.addBlock(level, groups[level]);
    return this.shared[block + code] || this.addSharedRow(level, groups, code, block + code);
  }

  private addSharedRow(level: number, groups: readonly number[], code: number, cell: number): number {
    const parent = level === 0 ? this.addRoot(code) : this.sharedRow(level - 1, groups, code);
    const { table } = this.levels[level];
    const start = seek(table, groups[level], code);
    const end = endOfRun(table, groups[level], code, start);
    return (this.shared[cell] = end > start ? this.refine(parent, level, start, end) : parent);
  }

  private addBlock(level: number, group: number): number {
    const block = (this.blocks[level][group] = this.sharedUsed);
    this.sharedUsed += this.shares.length;
    if (this.sharedUsed > this.shared.length) this.shared = grown(this.shared, this.sharedUsed);
    return block;
  }

  private addRoot(code: number): number {
    const width = this.shares.length;
    const offset = this.reserve(2 * width);
    for (let beside = 0; beside < width; beside++) this.rows[offset + beside] = this.rootWeight(code, beside);
    this.rows.set(this.shares, offset + width);
    return offset;
  }

  /** Adds a row, from its parent and the counts `start` .. `end` - 1 of the level's table. */
  private refine(parent: number, level: number, start: number, end: number): number {
    const { table, backoff, power } = this.levels[level];
    const width = this.shares.length;
    const isLast = level === LEVELS - 1;
    const offset = this.reserve(isLast ? width : 2 * width);
    const { rows } = this;
    const mass = backoff * (end - start);
    let total = mass;
    for (let row = start; row < end; row++) total += table.counts[row];
    const rest = mass / total;
    const restWeight = Math.exp(power * Math.log(rest));
    for (let beside = 0; beside < width; beside++) rows[offset + beside] = rows[parent + beside] * restWeight;
    if (!isLast)
      for (let cell = width; cell < 2 * width; cell++) rows[offset + cell] = rows[parent + cell] * rest;
    for (let row = start; row < end; row++) {
      const beside = table.columns[2][row];
      const before = rows[parent + width + beside];
      const after = table.counts[row] / total + rest * before;
      rows[offset + beside] = rows[parent + beside] * Math.exp(power * Math.log(after / before));
      if (!isLast) rows[offset + width + beside] = after;
    }
    return offset;
  }

  private reserve(cells: number): number {
    const offset = this.used;
    this.used += cells;
    if (this.used > this.rows.length) this.rows = grown(this.rows, this.used, 4);
    return offset;
  }
}

function endOfRun({ first, columns }: CountTable, group: number, code: number, start: number): number {
  let end = start;
  while (end < first[group + 1] && columns[1][end] === code) end++;
  return end;
}
