import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** Collects garbage now. An idle server allocates nothing, so V8 would otherwise keep a closed file's memory. */
export function releaseMemory(): void {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc") as () => void;
  // The first pass frees the objects, and the second the pages that they were on.
  collect();
  collect();
}
