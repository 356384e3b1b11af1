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
  const cost = ({ paddingLeft }: Hint): number => (paddingLeft ? 2 : 1);
  if (hints.reduce((sum, hint) => sum + cost(hint), 0) <= DECORATIONS) return hints;

  const isAfter = (a: Point, b: Point): boolean => (a.line - b.line || a.character - b.character) > 0;
  const isInView = ({ position }: Hint): boolean =>
    views.some(({ start, end }) => !isAfter(start, position) && !isAfter(position, end));
  const distance = ({ position }: Hint): number => Math.abs(position.character - column);
  const outside = hints.filter((hint) => !isInView(hint));
  const isBelow = ({ position }: Hint): boolean => views.some(({ end }) => isAfter(position, end));
  const preferred = [
    ...hints.filter(isInView).sort((a, b) => distance(a) - distance(b)),
    ...outside.filter(isBelow),
    ...outside.filter((hint) => !isBelow(hint)).reverse(),
  ];
  let spent = 0;
  const chosen = new Set(preferred.filter((hint) => (spent += cost(hint)) <= DECORATIONS));
  return hints.filter((hint) => chosen.has(hint));
}
