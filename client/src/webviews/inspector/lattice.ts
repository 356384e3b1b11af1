import type { Loss } from "../../../../server/src/loss/losses.js";
import type { InspectedPath, Inspection } from "../../../../server/src/protocol.js";
import { element, percent, shape } from "./dom.js";

/** A tag gets a row if it is on a path, or reaches this marginal somewhere. */
const LIKELY = 0.02;
const RIGHT_TO_LEFT =
  /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}\p{Script=Nko}\p{Script=Adlam}]/u;

export function directionOf({ tokens }: Inspection): "rtl" | "ltr" {
  const words = tokens.filter(({ form }) => /\p{L}/u.test(form));
  return words.filter(({ form }) => RIGHT_TO_LEFT.test(form)).length > words.length / 2 ? "rtl" : "ltr";
}

/** The heat map of marginals, tokens by likely tags, with each loss's path drawn between its cells. */
export class LatticeView {
  readonly root: HTMLElement;
  private readonly tags: string[];
  /** [tags][tokens] */
  private readonly cells: HTMLElement[][];
  private readonly lines = shape("svg", { "aria-hidden": true });

  constructor(
    private readonly inspection: Inspection,
    confirm: (token: number, tag: string) => void,
  ) {
    const { tokens, paths, steps } = inspection;
    const onPaths = [...Object.values(paths), ...steps.map(({ path }) => path)];
    // In the order in which the sentence first needs them, which keeps the paths short.
    this.tags = [
      ...new Set(
        tokens.flatMap(({ marginals }, token) => [
          ...onPaths.map(({ tags }) => tags[token]),
          ...marginals.filter(([, probability]) => probability >= LIKELY).map(([tag]) => tag),
        ]),
      ),
    ];
    this.cells = this.tags.map((tag) => tokens.map((_, token) => this.cell(token, tag, confirm)));
    const header = tokens.map(({ form }) =>
      element("th", { role: "columnheader", scope: "col", title: form }, element("bdi", {}, form)),
    );
    const rows = this.tags.map((tag, row) =>
      element(
        "tr",
        { role: "row" },
        element("th", { role: "rowheader", scope: "row" }, element("bdi", {}, tag)),
        ...this.cells[row],
      ),
    );
    const label = "Marginals. Move with the arrow keys, and confirm a tag with Enter.";
    const corner = element("th", { role: "columnheader", "aria-label": "Tag" });
    const grid = element(
      "table",
      { role: "grid", "aria-label": label },
      element("thead", {}, element("tr", { role: "row" }, corner, ...header)),
      element("tbody", {}, ...rows),
    );
    this.root = element(
      "div",
      { class: "lattice", dir: directionOf(inspection) },
      element("div", {}, grid, this.lines),
    );
    grid.addEventListener("keydown", (event) => this.onKey(event));
  }

  /** Marks the editor's token, and makes its column the grid's one tab stop. */
  follow(cursor: number, reveal: boolean): void {
    this.root
      .querySelectorAll("thead th")
      .forEach((cell, column) => cell.classList.toggle("cursor", column === cursor + 1));
    const cell = this.cellAt(cursor, this.inspection.paths.sequence.tags[cursor]);
    this.makeTabStop(cell);
    if (reveal) cell.scrollIntoView({ inline: "nearest", block: "nearest" });
  }

  /**
   * Call once the view is on the page, since the lines join the cells where they were laid out. A step that all
   * the paths share is one grey line, so that the eye goes to where they part.
   */
  drawPaths(paths: [Loss, InspectedPath][]): void {
    const isReversed = this.root.dir === "rtl";
    const port = (token: number, tags: string[], isExit: boolean, lane: number): number[] => {
      const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = this.cellAt(token, tags[token]);
      return [
        offsetLeft + (isExit === isReversed ? 0 : offsetWidth),
        offsetTop + offsetHeight / 2 + 4 * lane,
      ];
    };
    const [[, first]] = paths;
    const steps = [...first.tags.keys()].slice(1);
    const isShared = (token: number): boolean =>
      paths.every(
        ([, { tags }]) => tags[token] === first.tags[token] && tags[token - 1] === first.tags[token - 1],
      );
    const line = (name: string, tags: string[], tokens: number[], lane: number): SVGElement => {
      const strokes = tokens.map(
        (token) => `M${port(token - 1, tags, true, lane)}L${port(token, tags, false, lane)}`,
      );
      return shape("path", { class: name, d: strokes.join("") });
    };
    const laneOf = (rank: number): number => rank - (paths.length - 1) / 2;
    const parted = steps.filter((token) => !isShared(token));
    const crosses = paths.flatMap(([, { tags, impossible }], rank) =>
      impossible.map((token) => {
        const from = port(Math.max(0, token - 1), tags, token > 0, laneOf(rank));
        const to = token < tags.length ? port(token, tags, false, laneOf(rank)) : from;
        return shape(
          "text",
          { class: "impossible", x: (from[0] + to[0]) / 2, y: (from[1] + to[1]) / 2 },
          "✕",
        );
      }),
    );
    this.lines.replaceChildren(
      line("shared", first.tags, steps.filter(isShared), 0),
      ...paths.map(([loss, { tags }], rank) => line(loss, tags, parted, laneOf(rank))),
      ...crosses,
    );
  }

  private cellAt(token: number, tag: string): HTMLElement {
    return this.cells[this.tags.indexOf(tag)][token];
  }

  private cell(token: number, tag: string, confirm: (token: number, tag: string) => void): HTMLElement {
    const { form, marginals, confirmed } = this.inspection.tokens[token];
    const probability = marginals.find(([each]) => each === tag)?.[1] ?? 0;
    const isConfirmed = confirmed === tag;
    const label = `${form}: ${tag}, ${isConfirmed ? "confirmed" : percent(probability)}`;
    const text = isConfirmed
      ? "✓"
      : probability > 0.995
        ? ">99"
        : probability >= 0.005
          ? (100 * probability).toFixed(0)
          : "";
    const cell = element(
      "td",
      { role: "gridcell", tabindex: -1, title: label, "aria-label": label, "data-key": `${token} ${tag}` },
      text,
    );
    cell.style.setProperty("--heat", `${(70 * Math.sqrt(probability)).toFixed(0)}%`);
    cell.addEventListener("click", () => confirm(token, tag));
    cell.addEventListener("focus", () => this.makeTabStop(cell));
    return cell;
  }

  private makeTabStop(cell: HTMLElement): void {
    this.root.querySelector('td[tabindex="0"]')?.setAttribute("tabindex", "-1");
    cell.tabIndex = 0;
  }

  private onKey(event: KeyboardEvent): void {
    const cell = event.target as HTMLElement;
    const row = this.cells.findIndex((cells) => cells.includes(cell));
    const token = this.cells[row].indexOf(cell);
    const forward = this.root.dir === "rtl" ? -1 : 1;
    const actions: Record<string, () => void> = {
      ArrowUp: () => this.cells[row - 1]?.[token].focus(),
      ArrowDown: () => this.cells[row + 1]?.[token].focus(),
      ArrowLeft: () => this.cells[row][token - forward]?.focus(),
      ArrowRight: () => this.cells[row][token + forward]?.focus(),
      Home: () => this.cells[row][0].focus(),
      End: () => this.cells[row].at(-1)!.focus(),
      Enter: () => cell.click(),
      " ": () => cell.click(),
    };
    if (!Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  }
}
