import type { JSX } from "preact";

interface Props {
  lambda: number;
  /** Where the answer changes. */
  changes: number[];
  onMove(lambda: number): void;
  onRelease(): void;
}

export function Slider({ lambda, changes, onMove, onRelease }: Props): JSX.Element {
  const range = { min: 0, max: 1, step: "any", value: lambda };
  return (
    <div class="slider">
      <label for="lambda">λ</label>
      <span class="track">
        <input
          type="range"
          id="lambda"
          aria-describedby="changes"
          {...range}
          onInput={({ currentTarget }) => onMove(Number(currentTarget.valueAsNumber.toFixed(3)))}
          onChange={onRelease}
        />
        {changes.map((from) => (
          <span class="mark" style={{ "--at": from }} />
        ))}
      </span>
      <output for="lambda">{lambda.toFixed(3)}</output>
      <span id="changes" class="faint">
        {changes.length === 0
          ? "Every λ gives the same answer."
          : `The answer changes at λ = ${changes.map((from) => from.toFixed(4)).join(", ")}.`}
      </span>
    </div>
  );
}
