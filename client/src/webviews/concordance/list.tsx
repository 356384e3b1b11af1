import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { describeTags, featuresOf, NONE, type Tags } from "../../../../server/src/corpus/layers.js";
import { directionOf, percent } from "../text.js";
import type { ListedRow, Rows } from "./rows.js";

/** As in the style sheet. */
export const ROW_HEIGHT = 22;
const SPARE_ROWS = 5;
const MAX_LETTERS = 24;

interface Props {
  rows: Rows;
  isOutdated: boolean;
  onKeyDown(event: KeyboardEvent): void;
  onClick(index: number, event: MouseEvent): void;
}

/** The rows, of which only those in view are drawn. */
export function List({ rows, isOutdated, onKeyDown, onClick }: Props): JSX.Element {
  const { all, cursor } = rows;
  const frame = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const columns = useMemo(() => columnsOf(all), [all]);
  // Only the user's own moves scroll the list: a refresh leaves the cursor on its token.
  useLayoutEffect(() => {
    const box = frame.current!;
    const lowest = (cursor + 1) * ROW_HEIGHT - Math.max(box.clientHeight, ROW_HEIGHT);
    box.scrollTop = Math.min(cursor * ROW_HEIGHT, Math.max(box.scrollTop, lowest));
    setTop(box.scrollTop);
  }, [rows, rows.moves]);
  const first = Math.max(0, Math.floor(top / ROW_HEIGHT) - SPARE_ROWS);
  const drawn = all.slice(first, first + Math.ceil(innerHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
  return (
    <div
      id="rows"
      ref={frame}
      role="listbox"
      aria-label="Hits"
      aria-multiselectable
      aria-busy={isOutdated}
      aria-activedescendant={all.length > 0 ? `row-${cursor}` : undefined}
      tabIndex={0}
      onScroll={({ currentTarget }) => setTop(currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
    >
      <div dir={columns.dir} style={{ height: `${all.length * ROW_HEIGHT}px`, ...columns.widths }}>
        {drawn.map((row, offset) => {
          const index = first + offset;
          return (
            <div
              key={row.id}
              id={`row-${index}`}
              role="option"
              aria-selected={rows.isSelected(index)}
              aria-posinset={index + 1}
              aria-setsize={all.length}
              class={[index === cursor && "cursor", row.startsGroup && "group"].filter(Boolean).join(" ")}
              style={{ top: `${index * ROW_HEIGHT}px` }}
              onClick={(event) => onClick(index, event)}
            >
              <Cells row={row} />
            </div>
          );
        })}
      </div>
    </div>
  );
}

function Cells({ row }: { row: ListedRow }): JSX.Element {
  const { uri, line, before, form, after, tag, isOpen, posterior, changed } = row;
  const dir = directionOf(`${before} ${form} ${after}`.split(" "));
  const path = decodeURIComponent(uri);

  const chance = posterior === undefined ? "" : percent(posterior);
  return (
    <>
      <span class="before">
        <bdi dir={dir}>{before}</bdi>
      </span>
      <span class="word" title={form}>
        <bdi dir={dir}>{form}</bdi>
      </span>
      <span class={isOpen ? "tag open" : "tag"} title={isOpen ? "Suggested" : "Written"}>
        <bdi>{tag}</bdi>
      </span>
      <span class="others" title={describeTags(row.analysis ?? {})}>
        <bdi dir="ltr">{othersOf(row)}</bdi>
      </span>
      <span class={changed ? "chance changed" : "chance"} title={changed && `Listed as ${changed.from}`}>
        <bdi dir="ltr">
          {changed ? "↻ " : isOpen ? "" : "✓ "}
          {chance}
        </bdi>
      </span>
      <span class="after">
        <bdi dir={dir}>{after}</bdi>
      </span>
      <span class="place" title={`${path.replace(/^file:\/\//, "")}:${line}`}>
        <bdi dir="ltr">{`${path.slice(path.lastIndexOf("/") + 1)}:${line}`}</bdi>
      </span>
    </>
  );
}

/** The layers after the first, with only the values of features, since the column is narrow. */
function othersOf({ analysis = {} }: ListedRow): string {
  const { lemma, upos, xpos, feats = NONE }: Tags = Object.fromEntries(Object.entries(analysis).slice(1));
  return [lemma, upos, xpos, ...featuresOf(feats).map(([, value]) => value)].filter(Boolean).join(" ");
}

/** The columns are as wide as the whole list needs, so they keep still while it scrolls. */
function columnsOf(rows: ListedRow[]): { dir: "ltr" | "rtl"; widths: Record<string, string> } {
  const widest = (textOf: (row: ListedRow) => string, most = MAX_LETTERS): string => {
    const lengths = Array.from(
      new Set(rows.map(textOf)),
      (text) => text.replace(/\p{M}/gu, "").replace(/[\u2e80-\uffff]/g, "..").length,
    );
    const length = Math.min(
      most,
      lengths.reduce((a, b) => Math.max(a, b), 0),
    );
    return `${length && length + 2}ch`;
  };
  return {
    dir: directionOf(
      rows.slice(0, 50).flatMap(({ before, form, after }) => `${before} ${form} ${after}`.split(" ")),
    ),
    widths: {
      "--word": widest(({ form }) => form),
      "--tag": widest(({ tag }) => tag),
      "--others": widest(othersOf, 2 * MAX_LETTERS),
    },
  };
}
