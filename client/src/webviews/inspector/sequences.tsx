import type { ComponentChildren, JSX } from "preact";
import { tagsOf, tellApart } from "../../../../server/src/corpus/layers.js";
import type { InspectedPath, Inspection } from "../../../../server/src/protocol.js";
import type { NamedPath } from "./lines.js";
import { directionOf, percent } from "../text.js";

/** A sequence of up to this many tokens is spelt out whole. */
const SHORT = 6;

interface Props {
  inspection: Inspection;
  paths: NamedPath[];
  lambda: number;
  onConfirm(tags: string[]): void;
}

/** The sequence that each loss picks, and the most probable ones. */
export function Sequences({ inspection, paths, lambda, onConfirm }: Props): JSX.Element {
  const row = (heading: JSX.Element, path: InspectedPath, expectedLoss?: number): JSX.Element => (
    <tr>
      {heading}
      <td>
        {path.impossible.length > 0 ? (
          <span class="impossible">✕ impossible</span>
        ) : (
          percent(path.probability)
        )}
      </td>
      <td>{path.expectedWrong.toFixed(3)}</td>
      {expectedLoss !== undefined && <td>{expectedLoss.toFixed(3)}</td>}
      <td>
        <button
          dir={directionOf(inspection.tokens.map(({ form }) => form))}
          title="Confirm this whole sequence"
          onClick={() => onConfirm(wholeTags(path))}
        >
          {differences(inspection, path)}
        </button>
      </td>
    </tr>
  );
  const picks = paths.map(([loss, path]) => {
    const mixed = lambda * (1 - path.probability) + (1 - lambda) * path.expectedWrong;
    const heading = (
      <th scope="row" aria-current={loss === inspection.loss}>
        <svg class="swatch" aria-hidden>
          <path class={loss} d="M0,5H22" />
        </svg>
        {loss}
      </th>
    );
    return row(heading, path, loss === "interpolated" ? mixed : path.expectedLoss);
  });
  const ranked = inspection.likeliest.map((path, rank) => row(<th scope="row">{rank + 1}.</th>, path));
  const figures = ["Probability", "Expected wrong tags"];
  const caption = "What each loss picks (a grey line is a step that all share)";
  return (
    <>
      {table(caption, ["Loss", ...figures, "Expected loss", "Sequence"], picks)}
      {table("The most probable sequences", ["Rank", ...figures, "Sequence"], ranked)}
    </>
  );
}

function table(caption: string, header: string[], rows: JSX.Element[]): JSX.Element {
  const names = header.map((name) => <th scope="col">{name}</th>);
  return (
    <table>
      <caption>{caption}</caption>
      <thead>
        <tr>{names}</tr>
      </thead>
      <tbody>{rows}</tbody>
    </table>
  );
}

/** A longer sequence is told by its tags at the tokens where the listed sequences differ. */
function differences(
  { tokens, paths, steps, likeliest }: Inspection,
  path: InspectedPath,
): ComponentChildren {
  const best = wholeTags(paths.sequence);
  const isBest = wholeTags(path).every((tag, token) => tag === best[token]);
  const isShort = tokens.length <= SHORT;
  const rivals = isBest ? [...Object.values(paths), ...steps.map((step) => step.path), ...likeliest] : [path];
  const words = tokens.flatMap(({ form }, token) => {
    const others = [best[token], ...rivals.map((rival) => wholeTags(rival)[token])];
    const differs = others.some((tag) => tag !== best[token]);
    const tag =
      differs && path.analyses
        ? tellApart([path.analyses[token], ...others].map(tagsOf))[0]
        : path.tags[token];
    return isShort || differs ? [<bdi>{[<bdi>{form}</bdi>, `/${tag}`]}</bdi>, " "] : [];
  });
  if (words.length === 0) return "the only sequence";
  return isBest || isShort ? words : [<bdi class="faint">the likeliest, except</bdi>, " ", ...words];
}

function wholeTags({ analyses, tags }: InspectedPath): string[] {
  return analyses ?? tags;
}
