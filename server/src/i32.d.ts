/** A number that is a 32-bit integer. The code that is also compiled to WebAssembly must say so; there, a `number` is a double. */
type i32 = number;
