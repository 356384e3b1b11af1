// Stands in for engine/words/kinds.ts, and calls it: WebAssembly has no regular expressions.
export { kindOf } from "./host";
