import { expect, test } from "vitest";
import { percent } from "../../client/src/webviews/text.js";

test("every probability is a percentage, and none is rounded to certain or impossible", () => {
  expect([0, 1e-300, 1e-6, 2e-4, 0.00099, 0.001, 0.5, 0.9999, 1].map(percent).join(" ")).toBe(
    "0% <0.0001% 0.0001% 0.02% 0.1% 0.1% 50.0% >99.9% 100%",
  );
});
