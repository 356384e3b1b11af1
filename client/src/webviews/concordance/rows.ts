import type { Row } from "../../../../server/src/protocol/concordance.js";
import { idOf } from "./messages.js";

export interface ListedRow extends Row {
  id: string;
  /** Whether it was the first of its group when it was listed. */
  startsGroup?: boolean;
  /** The tag that it was listed with, where the model now suggests something else, and since when. */
  changed?: { from?: string; at: number };
}

/** Nobody reads a row and presses a key in less time. */
const REACTION_MS = 300;

/** The rows on screen, with the cursor and the selection. Both hold on to tokens, whatever happens to the list. */
export class Rows {
  all: ListedRow[] = [];
  cursor = 0;
  /** Counts the user's moves. Until the first, the cursor stays on whichever row is first. */
  moves = 0;
  private readonly selected = new Set<string>();
  private anchor = 0;

  get selection(): ListedRow[] {
    return this.all.filter((_, index) => this.isSelected(index));
  }

  isSelected(index: number): boolean {
    return this.selected.size > 0 ? this.selected.has(this.all[index].id) : index === this.cursor;
  }

  /** Shows the rows of a search in their own order. */
  list(rows: Row[], isGrouped: boolean): void {
    const groupOf = (row?: Row): string => `${row?.isOpen} ${row?.tag}`;
    this.replace(
      rows.map((row, index) => ({
        ...row,
        id: idOf(row),
        startsGroup: isGrouped && index > 0 && groupOf(row) !== groupOf(rows[index - 1]),
      })),
    );
  }

  /** Brings the rows up to date where they stand. New ones go last. */
  update(rows: Row[], now: number): void {
    const fresh = new Map(rows.map((row) => [idOf(row), row]));
    const kept = this.all.flatMap(({ id, startsGroup, ...old }): ListedRow[] => {
      const row = fresh.get(id);
      if (!row) return [];
      fresh.delete(id);
      const isChanged = old.isOpen && row.suggestion !== old.suggestion;
      const changed = isChanged ? { from: old.changed?.from ?? old.tag, at: now } : old.changed;
      return [{ ...row, id, startsGroup, changed: row.isOpen ? changed : undefined }];
    });
    this.replace([...kept, ...Array.from(fresh, ([id, row]) => ({ ...row, id }))]);
  }

  moveTo(index: number, how: "only" | "extend" | "toggle" | "keep" = "only"): void {
    if (this.all.length === 0) return;
    if (how === "toggle" || how === "keep") for (const { id } of this.selection) this.selected.add(id);
    else this.selected.clear();
    this.moves++;
    this.cursor = Math.max(0, Math.min(index, this.all.length - 1));
    const { id } = this.all[this.cursor];
    if (how === "toggle" && !this.selected.delete(id)) this.selected.add(id);
    if (how !== "extend") return void (this.anchor = this.cursor);
    for (const row of this.all.slice(
      Math.min(this.anchor, this.cursor),
      Math.max(this.anchor, this.cursor) + 1,
    ))
      this.selected.add(row.id);
  }

  selectAll(): void {
    for (const { id } of this.all) this.selected.add(id);
  }

  private replace(rows: ListedRow[]): void {
    const places = new Map(rows.map(({ id }, index) => [id, index]));
    const follow = (index: number): number => {
      const heir = this.all.slice(index).find(({ id }) => places.has(id));
      return heir ? places.get(heir.id)! : Math.max(0, rows.length - 1);
    };
    if (this.moves > 0) [this.cursor, this.anchor] = [follow(this.cursor), follow(this.anchor)];
    for (const id of this.selected) if (!places.has(id)) this.selected.delete(id);
    this.all = rows;
  }
}

/** Whether a row's suggestion has been on screen for long enough to be what the user means. */
export function wasSeen({ changed }: ListedRow, now: number): boolean {
  return !changed || now - changed.at > REACTION_MS;
}
