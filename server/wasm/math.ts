// Stands in for JavaScript's Math, whose functions would make doubles of integers here.
export class Math {
  @inline static imul(a: i32, b: i32): i32 {
    return a * b;
  }

  @inline static min<T>(a: T, b: T): T {
    return min(a, b);
  }

  /** The plain instruction for floats is compiled to branches. */
  @inline static max<T>(a: T, b: T): T {
    if (isFloat<T>()) return <T>f64x2.extract_lane(f64x2.pmax(f64x2.splat(a), f64x2.splat(b)), 0);
    else return max(a, b);
  }

  @inline static abs<T>(value: T): T {
    return abs(value);
  }

  @inline static trunc(value: f64): i32 {
    return <i32>value;
  }

  @inline static round(value: f64): i32 {
    return <i32>NativeMath.round(value);
  }

  @inline static clz32(value: i32): i32 {
    return clz(value);
  }

  @inline static sqrt(value: f64): f64 {
    return sqrt(value);
  }

  @inline static exp(value: f64): f64 {
    return NativeMath.exp(value);
  }

  @inline static log(value: f64): f64 {
    return NativeMath.log(value);
  }
}
