import { Session } from "node:inspector";
import { setFlagsFromString } from "node:v8";

/** By default V8 lets garbage grow to three times the live heap. A server lives for days, beside an editor. */
export function keepHeapTight(): void {
  setFlagsFromString("--heap-growing-percent=30");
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
