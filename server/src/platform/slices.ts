import { setImmediate } from "node:timers/promises";

/** A key press waits for at most one slice of each running job. */
const SLICE_MS = 1;
/** Enough for an edit and its request for hints: reading, handling and answering each take a turn of the event loop. */
const TURNS_BETWEEN_SLICES = 6;

/**
 * Runs work in slices, letting messages in between them; awaiting a resolved promise would not.
 * Gives up, with no result, as soon as the signal is aborted.
 */
export async function inSlices<T>(
  work: Generator<void, T>,
  signal: Pick<AbortSignal, "aborted">,
  sliceMs = SLICE_MS,
): Promise<{ value: T } | undefined> {
  while (!signal.aborted) {
    const end = performance.now() + sliceMs;
    do {
      const step = work.next();
      if (step.done) return { value: step.value };
    } while (performance.now() < end);
    for (let turn = 0; turn < TURNS_BETWEEN_SLICES; turn++) await setImmediate();
  }
  return undefined;
}

/** Returns a function that asks for a run of `action`. Runs never overlap, and those asked for during one become one. */
export function inRounds(action: () => Promise<void>): () => Promise<void> {
  let last = Promise.resolve();
  let isQueued = false;
  const run = (): Promise<void> => ((isQueued = false), action());
  return () => (isQueued ? last : ((isQueued = true), (last = last.then(run, run))));
}
