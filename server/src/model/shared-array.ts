interface ArrayKind<T> {
  new (buffer: ArrayBufferLike): T;
  BYTES_PER_ELEMENT: number;
}

/**
 * An array that threads share instead of copying. It suits the large parts of a model that lessons never change,
 * which would otherwise be copied with every round of learning. Nothing may write to it once it is filled.
 */
export function sharedArray<T>(Kind: ArrayKind<T>, length: number): T {
  return new Kind(new SharedArrayBuffer(length * Kind.BYTES_PER_ELEMENT));
}
