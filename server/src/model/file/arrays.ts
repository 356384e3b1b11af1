// Arrays of 32-bit integers as a model file holds them.

export function isWithin(values: Int32Array, low: number, end: number): boolean {
  for (let index = 0; index < values.length; index++)
    if (values[index] < low || values[index] >= end) return false;
  return true;
}

export function toPlanes(values: Int32Array, isSorted: boolean): Uint8Array {
  const { length } = values;
  const planes = new Uint8Array(4 * length);
  for (let index = 0; index < length; index++) {
    const value = isSorted && index > 0 ? values[index] - values[index - 1] : values[index];
    // The sign moves to the lowest bit, so that small negative numbers have empty upper planes too.
    const folded = (value << 1) ^ (value >> 31);
    for (let plane = 0; plane < 4; plane++) planes[plane * length + index] = folded >>> (8 * plane);
  }
  return planes;
}

export function fromPlanes(planes: Uint8Array, isSorted: boolean): Int32Array {
  const length = planes.length / 4;
  const values = new Int32Array(length);
  for (let index = 0, before = 0; index < length; index++) {
    const folded =
      planes[index] |
      (planes[length + index] << 8) |
      (planes[2 * length + index] << 16) |
      (planes[3 * length + index] << 24);
    values[index] = before + ((folded >>> 1) ^ -(folded & 1));
    if (isSorted) before = values[index];
  }
  return values;
}
