const ROUNDS = 30;

/** The first eigenvectors of a symmetric matrix, by orthogonal iteration from a fixed start. An axis along which nothing varies comes out as zeros. */
export function principalAxes(matrix: Float64Array[], count: number): Float64Array[] {
  let random = 1;
  let axes = Array.from({ length: count }, (): Float64Array =>
    Float64Array.from(matrix, () => (random = (random * 48271) % 0x7fffffff) / 0x7fffffff - 0.5),
  );
  for (let round = 0; round < ROUNDS; round++) {
    axes = axes.map((axis) => times(matrix, axis));
    axes.forEach((axis, index) => {
      const before = Math.sqrt(dot(axis, axis));
      for (const earlier of axes.slice(0, index)) {
        const overlap = dot(axis, earlier);
        for (let at = 0; at < axis.length; at++) axis[at] -= overlap * earlier[at];
      }
      const length = Math.sqrt(dot(axis, axis));
      for (let at = 0; at < axis.length; at++) axis[at] = length > 1e-9 * before ? axis[at] / length : 0;
    });
  }
  return axes;
}

export function times(matrix: Float64Array[], vector: Float64Array): Float64Array {
  return Float64Array.from(matrix, (row) => dot(row, vector));
}

export function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += a[index] * b[index];
  return total;
}
