interface Point {
  line: number;
  character: number;
}

interface Hint {
  position: Point;
  paddingLeft?: boolean;
}

/** VS Code draws only this many hint decorations in an editor: the first ones, whether or not they are in view. */
const DECORATIONS = 1500;

/**
 * Chooses the hints to draw: those in view, then those below, then those above. Where unwrapped lines put too
 * many in view, each line gets those nearest to the cursor's column.
 */
export function withinBudget<T extends Hint>(
  hints: T[],
  views: readonly { start: Point; end: Point }[],
  column: number,
): T[] {
  if (fits(hints)) return hints;
  const isInView = ({ position }: Hint): boolean =>
    views.some(({ start, end }) => !isAfter(start, position) && !isAfter(position, end));
  const isBelow = ({ position }: Hint): boolean => views.some(({ end }) => isAfter(position, end));
  // A view leaves out the rows that its edges cut through.
  const isOnRow = ({ position: { line } }: Hint): boolean =>
    views.some(({ start, end }) => line >= start.line - 1 && line <= end.line + 1);
  const distance = ({ position }: Hint): number => Math.abs(position.character - column);
  const [inside, outside] = [hints.filter(isInView), hints.filter((hint) => !isInView(hint))];
  const preferred = fits(inside)
    ? [...inside, ...outside.filter(isBelow), ...outside.filter((hint) => !isBelow(hint)).reverse()]
    : hints.filter(isOnRow).sort((a, b) => distance(a) - distance(b));
  let spent = 0;
  const chosen = new Set(preferred.filter((hint) => (spent += cost(hint)) <= DECORATIONS));
  return hints.filter((hint) => chosen.has(hint));
}

function cost({ paddingLeft }: Hint): number {
  return paddingLeft ? 2 : 1;
}

function fits(hints: Hint[]): boolean {
  return hints.reduce((sum, hint) => sum + cost(hint), 0) <= DECORATIONS;
}

function isAfter(a: Point, b: Point): boolean {
  return (a.line - b.line || a.character - b.character) > 0;
}
