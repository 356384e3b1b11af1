/** What an editor showed at some time, as offsets into its text. */
export interface View {
  start: number;
  end: number;
  /** The characters in view, which leaves out folded ones. */
  size: number;
  at: number;
}

/** VS Code reports up to two passing views on its way to a redrawn one. */
const REMEMBERED = 3;
/** Hints take about half of a row. Scrolling changes the size of a view far less. */
const CROWDED = 0.8;
/** No hand scrolls away, back and away again in this time. */
const FLICKER_MS = 50;

/** An editor's last views. VS Code does not say why a view changed, so this tells hints from scrolling by shape. */
export class ViewTrail {
  private views: View[] = [];

  /** Takes the next view, and says whether it was hints that pushed the cursor out of it. */
  losesCursor(view: View, cursor: number): boolean {
    const displaced = this.flickeredTo(view) ?? this.crowdedBy(view);
    this.views = displaced ? [view] : [...this.views, view].slice(-REMEMBERED);
    return displaced !== undefined && holds(displaced, cursor) && !holds(view, cursor);
  }

  /**
   * When any extension registers a hint provider, as a built-in one does soon after start-up, VS Code takes all
   * hints out and puts them back, as far as its budget goes. The view goes away, back and away again for good.
   */
  private flickeredTo(view: View): View | undefined {
    if (this.views.length < REMEMBERED) return undefined;
    const [before, away, back] = this.views;
    const wentBack = back.start === before.start || (back.start < away.start && isCrowded(before, away));
    return wentBack && holds(view, away.start) && view.at - away.at < FLICKER_MS ? before : undefined;
  }

  /** Hints that arrive reflow wrapped lines: the view keeps its top and holds much less text. */
  private crowdedBy(view: View): View | undefined {
    return this.views.findLast((earlier) => holds(view, earlier.start) && isCrowded(view, earlier));
  }
}

function holds({ start, end }: View, offset: number): boolean {
  return start <= offset && offset <= end;
}

function isCrowded(view: View, bare: View): boolean {
  return view.size < CROWDED * bare.size;
}
