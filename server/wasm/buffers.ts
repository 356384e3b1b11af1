// Stands in for hmm/buffers.ts, and for the typed arrays of JavaScript as far as the engine uses them. An array is its
// address, with its size in bytes before it. Nothing is freed, so new memory is zero, and is not touched until it is used.

const HEADER = 16;

/** Holds `Stored`, and computes with `Value`: a float is read as a double, as in JavaScript. */
@unmanaged
abstract class Cells<Stored, Value> {
  @inline get length(): i32 {
    return load<i32>(changetype<usize>(this) - HEADER) >> alignof<Stored>();
  }

  /** It is negative, so that a constructor can tell it from a length. */
  @inline get buffer(): i32 {
    return -changetype<i32>(this);
  }

  @inline @operator("[]") get(index: i32): Value {
    return <Value>load<Stored>(changetype<usize>(this) + (index << alignof<Stored>()));
  }

  @inline @operator("[]=") set(index: i32, value: Value): void {
    store<Stored>(changetype<usize>(this) + (index << alignof<Stored>()), <Stored>value);
  }

  fill(value: Value): void {
    for (let index = 0, end = this.length; index < end; index++) this.set(index, value);
  }
}

@unmanaged
@final
export class Int8Array extends Cells<i8, i32> {
  constructor(size: i32) {
    super();
    return changetype<Int8Array>(cellsAt(size, sizeof<i8>()));
  }
}

@unmanaged
@final
export class Uint8Array extends Cells<u8, i32> {
  constructor(size: i32) {
    super();
    return changetype<Uint8Array>(cellsAt(size, sizeof<u8>()));
  }
}

@unmanaged
@final
export class Uint16Array extends Cells<u16, i32> {
  constructor(size: i32) {
    super();
    return changetype<Uint16Array>(cellsAt(size, sizeof<u16>()));
  }
}

@unmanaged
@final
export class Int32Array extends Cells<i32, i32> {
  constructor(size: i32) {
    super();
    return changetype<Int32Array>(cellsAt(size, sizeof<i32>()));
  }
}

@unmanaged
@final
export class Float32Array extends Cells<f32, f64> {
  constructor(size: i32) {
    super();
    return changetype<Float32Array>(cellsAt(size, sizeof<f32>()));
  }
}

@unmanaged
@final
export class Float64Array extends Cells<f64, f64> {
  constructor(size: i32) {
    super();
    return changetype<Float64Array>(cellsAt(size, sizeof<f64>()));
  }
}

export type EdgeBuffer = Float32Array;
export type WeightBuffer = Int8Array;

/** A cache, which asks to grow fast, gets room for this many items at once: what is not used costs nothing. */
const CACHE_LENGTH = 1 << 22;

export function grown<T>(buffer: T, length: i32, growth: i32 = 2): T {
  const copy = instantiate<T>(max(length, max(2 * buffer.length, growth > 2 ? CACHE_LENGTH : 0)));
  const from = changetype<usize>(buffer);
  memory.copy(changetype<usize>(copy), from, load<i32>(from - HEADER));
  return copy;
}

/** No chain outlives its sentence here. */
export function renewed(buffer: Float32Array): Float32Array {
  return buffer;
}

function cellsAt(size: i32, width: i32): usize {
  if (size < 0) return -size;
  const header = heap.alloc(HEADER + size * width);
  store<i32>(header, size * width);
  return header + HEADER;
}
