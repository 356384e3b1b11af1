import { expect, test } from "vitest";
import { ViewTrail } from "../../client/src/hints/view-trail.js";

/** Views are written "start-end". A "!" marks those that bring the cursor back. */
function checkViews(views, cursor, msApart = 1) {
  const trail = new ViewTrail();
  const marked = views.split(" ").map((view, index) => {
    const [start, end] = view.match(/\d+/g).map(Number);
    const isLost = trail.losesCursor({ start, end, size: end - start, at: index * msApart }, cursor);
    return `${start}-${end}${isLost ? "!" : ""}`;
  });
  expect(marked.join(" ")).toBe(views);
}

test("hints that crowd the cursor out bring it back, whatever views pass by on the way", () => {
  checkViews("4100-7200 4070-5500!", 5700);
  checkViews("4100-7200 6400-7800 4070-5500!", 5700);
});

test("a cursor that stays in view, or was not in it, is left alone", () => {
  checkViews("4100-7200 4070-5500", 5000);
  checkViews("4100-7200 4070-5500", 100);
});

test("scrolling away from the cursor is never undone, even just after hints came", () => {
  checkViews("4100-7200 4070-5500 3950-5380 3800-5200 2400-3800", 5400);
  checkViews("4100-5500 4200-5600 5600-7000", 4150);
});

test("VS Code's own flicker brings the cursor back, and a hand that goes to and fro does not", () => {
  checkViews("2960-4200 4830-7380 2960-4200 4820-6100!", 3600);
  checkViews("2960-4200 10650-13200 4400-6960 10650-13200!", 3600);
  checkViews("2960-4200 4830-6100 2960-4200 4830-6100", 3600, 200);
});
