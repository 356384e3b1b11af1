import { expect, test } from "vitest";
import { HintBudget } from "../../client/src/hints/budget.js";
import { at, span } from "../support/lsp.mjs";

const grid = (lines, perLine) =>
  Array.from({ length: lines * perLine }, (_, index) => ({
    position: at(Math.floor(index / perLine), index % perLine),
  }));

const lines = (hints) => [hints[0].position.line, hints.at(-1).position.line];
const showing = (top, height) => ({ views: [span(at(top), at(top + height - 1, 999))], column: 0 });

test("VS Code's 1,500 decorations go to the view first, then twice as many below it as above", () => {
  expect(lines(new HintBudget().choose(grid(200, 20), showing(100, 45)))).toEqual([90, 164]);
  expect(lines(new HintBudget().choose(grid(155, 20), showing(100, 45)))).toEqual([80, 154]);
});

test("where unwrapped lines put too many hints in view, every row still gets some", () => {
  expect(new HintBudget().choose(grid(50, 400), showing(0, 50))).toEqual(grid(50, 30));
});

test("hints that fit are all drawn, every time", () => {
  const budget = new HintBudget();
  for (const top of [0, 60, 30]) expect(budget.choose(grid(74, 20), showing(top, 10))).toHaveLength(1480);
});

test.each([10, 15, 50])(
  "scrolling a view of %i lines never trades hints above for as many below",
  (height) => {
    const [budget, hints] = [new HintBudget(), grid(400, 20)];
    let drawn = budget.choose(hints, showing(200, height));
    let moves = 0;
    for (const top of [201, 202, 208, 215, 216, 240, 238, 230, 100, 99, 130]) {
      const next = budget.choose(hints, showing(top, height));
      expect(next.filter(({ position: { line } }) => line >= top && line < top + height)).toHaveLength(
        20 * height,
      );
      if (next[0] !== drawn[0]) {
        moves++;
        expect(Math.abs(next.length - drawn.length)).toBe(300);
      }
      // Drawing scrolls the editor, which asks again, so the same view must get the same answer.
      expect(lines(budget.choose(hints, showing(top, height)))).toEqual(lines(next));
      drawn = next;
    }
    expect(moves).toBeGreaterThan(2);
    expect(moves).toBeLessThan(9);
  },
);
