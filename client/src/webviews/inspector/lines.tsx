import type { JSX } from "preact";
import type { InspectedPath, Loss } from "../../../../server/src/protocol.js";

export type NamedPath = [Loss, InspectedPath];

interface Props {
  paths: NamedPath[];
  isReversed: boolean;
  cellAt(token: number, tag: string): HTMLElement;
}

/** Joins each path's cells. A step that all the paths share is one grey line, so that the eye goes to where they part. */
export function Lines({ paths, isReversed, cellAt }: Props): JSX.Element {
  const middle = (paths.length - 1) / 2;
  const port = (token: number, tags: string[], isExit: boolean, lane: number): number[] => {
    const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = cellAt(token, tags[token]);
    const x = offsetLeft + (isExit === isReversed ? 0 : offsetWidth);
    return [x, offsetTop + offsetHeight / 2 + 3 * (lane - middle)];
  };
  const [[, { tags: first }]] = paths;
  const isShared = (token: number): boolean =>
    paths.every(([, { tags }]) => tags[token] === first[token] && tags[token - 1] === first[token - 1]);
  const line = (name: string, tags: string[], lane: number): JSX.Element => {
    const steps = [...tags.keys()].filter((token) => token > 0 && isShared(token) === (name === "shared"));
    const strokes = steps.map((to) => `M${port(to - 1, tags, true, lane)}L${port(to, tags, false, lane)}`);
    return <path class={name} d={strokes.join("")} />;
  };
  const cross = (token: number, tags: string[], lane: number): JSX.Element => {
    const from = port(Math.max(0, token - 1), tags, token > 0, lane);
    const to = token < tags.length ? port(token, tags, false, lane) : from;
    return (
      <text class="impossible" x={(from[0] + to[0]) / 2} y={(from[1] + to[1]) / 2}>
        ✕
      </text>
    );
  };
  return (
    <>
      {line("shared", first, middle)}
      {paths.map(([loss, { tags }], lane) => line(loss, tags, lane))}
      {paths.map(([, { tags, impossible }], lane) => impossible.map((token) => cross(token, tags, lane)))}
    </>
  );
}
