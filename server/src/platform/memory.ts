import { Session } from "node:inspector";
import { setFlagsFromString } from "node:v8";

/** A server lives for days beside an editor, and a key press may have to wait for a collection. */
export function keepHeapTight(): void {
  // By default, garbage may grow to three times the live heap.
  setFlagsFromString("--heap-growing-percent=30");
  // The tokens in view live long, so V8 would put a sweep's million short-lived ones in the old generation too.
  setFlagsFromString("--no-allocation-site-pretenuring");
}

/**
 * Collects garbage and returns the pages to the system. An idle server allocates nothing, so V8 would not.
 * The inspector session is inside the process, and opens no port.
 */
export function releaseMemory(): void {
  // The last text that a regular expression matched stays alive, and may be a slice of a closed file.
  /./.test(".");
  const session = new Session();
  session.connect();
  session.post("HeapProfiler.collectGarbage", () => setImmediate(() => session.disconnect()));
}
