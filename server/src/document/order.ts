import type { Segment } from "./document.js";

/** A run of segments, by their distance from `centre`, which may lie outside the run. */
export function* outwardFrom(segments: readonly Segment[], centre: Segment): Generator<Segment> {
  const middle = Math.max(0, Math.min(segments.length - 1, centre.index - segments[0].index));
  for (let step = 0; middle + step < segments.length || step < middle; step++) {
    if (middle + step < segments.length) yield segments[middle + step];
    if (step < middle) yield segments[middle - step - 1];
  }
}

/** Every segment from `start` on, around the end of the file, and `start` once more. */
export function* aroundFrom(
  segments: readonly Segment[],
  start: Segment,
  direction: 1 | -1,
): Generator<Segment> {
  const { length } = segments;
  for (let step = 0; step <= length; step++)
    yield segments[(start.index + direction * step + length) % length];
}
