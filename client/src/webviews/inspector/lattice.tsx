import { type JSX, render } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Inspection } from "../../../../server/src/protocol.js";
import { Lines, type NamedPath } from "./lines.js";
import { directionOf, percent } from "../text.js";

/** A tag gets a row if it is on a path, or reaches this marginal somewhere. */
const LIKELY = 0.02;
const GUIDE = "Marginals. Move with the arrow keys, and confirm a tag with Enter.";

interface Props {
  inspection: Inspection;
  paths: NamedPath[];
  isFollowing: boolean;
  onConfirm(token: number, tag: string): void;
}

/** The heat map of one sentence's marginals, tokens by likely tags, with each loss's path drawn between its cells. */
export function Lattice({ inspection, paths, isFollowing, onConfirm }: Props): JSX.Element {
  const { tokens, cursor } = inspection;
  const dir = directionOf(inspection.tokens.map(({ form }) => form));
  const body = useRef<HTMLTableSectionElement>(null);
  const lines = useRef<SVGSVGElement>(null);
  // Rows are only ever added, so that no reply moves a cell from under the pointer or the focus.
  const known = useRef<string[]>([]);
  const likely = new Set(likelyTags(inspection));
  const isSameTagset = known.current.some((tag) => likely.has(tag));
  const tags = (known.current = [...new Set([...(isSameTagset ? known.current : []), ...likely])]);
  const cellAt = (token: number, tag: string): HTMLElement =>
    body.current!.rows[tags.indexOf(tag)].cells[token + 1];

  // There can be tens of thousands of cells, and neither λ nor the cursor changes one.
  const rows = useMemo(
    () =>
      tags.map((tag) => (
        <tr role="row">
          <th role="rowheader" scope="row">
            <bdi>{tag}</bdi>
          </th>
          {tokens.map((token, index) => cell(token, tag, () => onConfirm(index, tag)))}
        </tr>
      )),
    [JSON.stringify([tokens, tags])],
  );
  const makeTabStop = (stop: HTMLElement): void => {
    body.current!.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    stop.tabIndex = 0;
  };
  useLayoutEffect(() => {
    const stop = cellAt(cursor, inspection.paths.sequence.tags[cursor]);
    if (!body.current!.contains(document.activeElement) || !document.hasFocus()) makeTabStop(stop);
    if (isFollowing) stop.scrollIntoView({ inline: "nearest", block: "nearest" });
  }, [cursor]);
  // The lines join the cells where they were laid out.
  useLayoutEffect(() => render(<Lines {...{ paths, cellAt }} isReversed={dir === "rtl"} />, lines.current!));

  const header = tokens.map(({ form }, token) => (
    <th role="columnheader" scope="col" title={form} class={token === cursor ? "cursor" : ""}>
      <bdi>{form}</bdi>
    </th>
  ));
  return (
    <div class="lattice" dir={dir}>
      <div>
        <table role="grid" aria-label={GUIDE} onKeyDown={(event) => onKey(event, dir === "rtl" ? -1 : 1)}>
          <thead>
            <tr role="row">
              <th role="columnheader" aria-label="Tag" />
              {header}
            </tr>
          </thead>
          <tbody ref={body} onFocusIn={({ target }) => makeTabStop(target as HTMLElement)}>
            {rows}
          </tbody>
        </table>
        <svg ref={lines} aria-hidden />
      </div>
    </div>
  );
}

/** In the order in which the sentence first needs them, which keeps the paths short. */
function likelyTags({ tokens, paths, steps }: Inspection): string[] {
  const onPaths = [...Object.values(paths), ...steps.map(({ path }) => path)];
  return tokens.flatMap(({ marginals }, token) => [
    ...onPaths.map(({ tags }) => tags[token]),
    ...marginals.filter(([, probability]) => probability >= LIKELY).map(([tag]) => tag),
  ]);
}

function cell(
  { form, marginals, confirmed }: Inspection["tokens"][0],
  tag: string,
  confirm: () => void,
): JSX.Element {
  const probability = marginals.find(([each]) => each === tag)?.[1] ?? 0;
  const label = `${form}: ${tag}, ${confirmed === tag ? "confirmed" : percent(probability)}`;
  const figure = probability > 0.995 ? ">99" : probability >= 0.005 ? (100 * probability).toFixed(0) : "";
  const style = `--heat: ${(70 * Math.sqrt(probability)).toFixed(0)}%`;
  return (
    <td role="gridcell" tabindex={-1} title={label} aria-label={label} style={style} onClick={confirm}>
      {confirmed === tag ? "✓" : figure}
    </td>
  );
}

function onKey(event: KeyboardEvent, forward: number): void {
  const from = event.target as HTMLTableCellElement;
  const { cells, rowIndex } = from.closest("tr")!;
  const { rows } = from.closest("table")!;
  // A heading takes no focus, so the focus stops at the edges.
  const actions: Record<string, () => void> = {
    ArrowUp: () => rows[rowIndex - 1].cells[from.cellIndex].focus(),
    ArrowDown: () => rows[rowIndex + 1]?.cells[from.cellIndex].focus(),
    ArrowLeft: () => cells[from.cellIndex - forward]?.focus(),
    ArrowRight: () => cells[from.cellIndex + forward]?.focus(),
    Home: () => cells[1].focus(),
    End: () => cells[cells.length - 1].focus(),
    Enter: () => from.click(),
    " ": () => from.click(),
  };
  if (!Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  actions[event.key]();
}
