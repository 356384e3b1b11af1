import { setImmediate } from "node:timers/promises";
import type { Work } from "../document/analysis.js";

/** A key press waits for at most one slice of each running job. */
const SLICE_MS = 1;
/** Enough for an edit and its request for hints: reading, handling and answering each take a turn of the event loop. */
const TURNS_BETWEEN_SLICES = 6;

/**
 * Runs work in slices, letting messages in between them; awaiting a resolved promise would not.
 * Gives up, with no result, as soon as `isStale` says so.
 */
export async function inSlices<T>(
  work: Work<T>,
  isStale: () => boolean,
  sliceMs = SLICE_MS,
): Promise<{ value: T } | undefined> {
  while (!isStale()) {
    const end = performance.now() + sliceMs;
    do {
      const step = work.next();
      if (step.done) return { value: step.value };
    } while (performance.now() < end);
    for (let turn = 0; turn < TURNS_BETWEEN_SLICES; turn++) await setImmediate();
  }
  return undefined;
}
