interface Point {
  line: number;
  character: number;
}

interface Span {
  start: Point;
  end: Point;
}

interface Hint {
  position: Point;
  paddingLeft?: boolean;
}

interface Request {
  views: readonly Span[];
  /** The cursor's. */
  column: number;
  /** The hints are those of less text than VS Code asked for, and it will drop the rest. */
  isNarrowed?: boolean;
}

/** VS Code draws only this many hint decorations in an editor: the first ones, whether or not they are in view. */
const FULL = 1500;
const REDUCED = 1200;

/**
 * Chooses the hints to draw in one editor: those in view, then those around it.
 *
 * VS Code holds the view still only if new hints change the height of the text. Trading hints above for as many
 * below would make the text jump. So the drawn stretch stays while the view is well inside it, and changes its
 * size when it has to move.
 */
export class HintBudget {
  private drawn?: Span & { cost: number };

  choose<T extends Hint>(hints: T[], request: Request): T[] {
    const chosen = this.chooseAmong(hints, request);
    this.drawn = chosen[0] && { start: chosen[0].position, end: chosen.at(-1)!.position, cost: cost(chosen) };
    return chosen;
  }

  private chooseAmong<T extends Hint>(hints: T[], { views, column, isNarrowed }: Request): T[] {
    const total = cost(hints);
    if (!isNarrowed && total <= FULL) return hints;
    const outside = hints.filter((hint) => !views.some((view) => holds(view, hint)));
    const inView = total - cost(outside);
    if (inView > FULL) return first(FULL, byColumn(hints, views, column), hints);
    const preferred = byNearness(hints, outside, views);
    const { drawn } = this;
    if (!drawn || views.length > 1) return first(FULL, preferred, hints);

    const kept = hints.filter((hint) => holds(drawn, hint));
    const needed = first(Math.max(inView, (inView + REDUCED) / 2), preferred, hints);
    if (cost(kept) <= FULL && needed.every((hint) => holds(drawn, hint))) return kept;
    const shrinks = drawn.cost > (FULL + REDUCED) / 2 && inView <= REDUCED;
    return first(shrinks ? REDUCED : FULL, preferred, hints);
  }
}

/** Those in view, then outwards from it: two below for each one above, as people read downwards. */
function byNearness<T extends Hint>(hints: T[], outside: T[], views: readonly Span[]): T[] {
  const isBelow = ({ position }: Hint): boolean => views.some(({ end }) => isAfter(position, end));
  const above = outside.filter((hint) => !isBelow(hint)).reverse();
  const distances = new Map([
    ...outside.filter(isBelow).map((hint, index) => [hint, index + 1] as const),
    ...above.map((hint, index) => [hint, 2 * (index + 1)] as const),
  ]);
  return hints.toSorted((a, b) => (distances.get(a) ?? 0) - (distances.get(b) ?? 0));
}

/** Where unwrapped lines put too many hints in view, each line gets those nearest to the cursor's column. */
function byColumn<T extends Hint>(hints: T[], views: readonly Span[], column: number): T[] {
  // A view leaves out the rows that its edges cut through.
  const isOnRow = ({ position: { line } }: Hint): boolean =>
    views.some(({ start, end }) => line >= start.line - 1 && line <= end.line + 1);
  const distance = ({ position }: Hint): number => Math.abs(position.character - column);
  return hints.filter(isOnRow).sort((a, b) => distance(a) - distance(b));
}

/** As many of `preferred` as the budget pays for, in the order of `hints`. */
function first<T extends Hint>(budget: number, preferred: T[], hints: T[]): T[] {
  let spent = 0;
  const chosen = new Set(preferred.filter((hint) => (spent += decorations(hint)) <= budget));
  return hints.filter((hint) => chosen.has(hint));
}

function cost(hints: Hint[]): number {
  return hints.reduce((sum, hint) => sum + decorations(hint), 0);
}

function decorations({ paddingLeft }: Hint): number {
  return paddingLeft ? 2 : 1;
}

function holds({ start, end }: Span, { position }: Hint): boolean {
  return !isAfter(start, position) && !isAfter(position, end);
}

function isAfter(a: Point, b: Point): boolean {
  return (a.line - b.line || a.character - b.character) > 0;
}
