import type { CountTable } from "../../engine/tables.js";

/** Sorts rows by radix and adds up equal ones. Column c holds values below sizes[c]. Rows counted 0 are dropped. */
export function tabulate(columns: Int32Array[], sizes: number[], counts: Int32Array): CountTable {
  const order = sortedRows(columns, sizes, counts);
  const sums = new Int32Array(order.length);
  const distinct = mergeEqual(columns, order, counts, sums);
  const sorted = columns.map((values) => gather(values, distinct));
  return { columns: sorted, counts: sums.slice(0, distinct.length), first: groupStarts(sorted[0], sizes[0]) };
}

/** The numbers of the rows that are counted, in the order of their values. */
export function sortedRows(columns: Int32Array[], sizes: number[], counts: Int32Array): Int32Array {
  let order = countedRows(counts);
  let spare: Int32Array = new Int32Array(order.length);
  for (let column = columns.length - 1; column >= 0; column--) {
    sortBy(columns[column], sizes[column], order, spare);
    [order, spare] = [spare, order];
  }
  return order;
}

/** Replaces each value by the sum of those up to it. */
export function accumulate(values: Int32Array): Int32Array {
  for (let index = 1; index < values.length; index++) values[index] += values[index - 1];
  return values;
}

/** values[indexes[0]], values[indexes[1]], and so on. */
export function gather(values: Int32Array, indexes: Int32Array): Int32Array {
  const result = new Int32Array(indexes.length);
  for (let row = 0; row < indexes.length; row++) result[row] = values[indexes[row]];
  return result;
}

/** Where each value's rows start once `values` is sorted. */
function groupStarts(values: Int32Array, size: number): Int32Array {
  const first = new Int32Array(size + 1);
  for (let row = 0; row < values.length; row++) first[values[row] + 1]++;
  return accumulate(first);
}

function countedRows(counts: Int32Array): Int32Array {
  const rows = new Int32Array(counts.length);
  let length = 0;
  for (let row = 0; row < counts.length; row++) if (counts[row] > 0) rows[length++] = row;
  return rows.subarray(0, length);
}

/** Writes the rows of `order` to `sorted`, stably sorted by `column`. */
function sortBy(column: Int32Array, size: number, order: Int32Array, sorted: Int32Array): void {
  const next = new Int32Array(size + 1);
  for (let index = 0; index < order.length; index++) next[column[order[index]] + 1]++;
  accumulate(next);
  for (let index = 0; index < order.length; index++) sorted[next[column[order[index]]]++] = order[index];
}

function mergeEqual(
  columns: Int32Array[],
  order: Int32Array,
  counts: Int32Array,
  sums: Int32Array,
): Int32Array {
  let length = 0;
  for (let index = 0; index < order.length; index++) {
    const row = order[index];
    let column = length > 0 ? columns.length - 1 : 0;
    if (length > 0)
      while (column >= 0 && columns[column][row] === columns[column][order[length - 1]]) column--;
    if (column >= 0) order[length++] = row;
    sums[length - 1] += counts[row];
  }
  return order.subarray(0, length);
}
