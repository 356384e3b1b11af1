import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/{unit,feature,product}/**/*.test.ts", "test/editor/*.test.ts"],
    // Generous, because these bound a hang and measure nothing.
    testTimeout: 180_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
    expect: { poll: { timeout: 30_000 } },
  },
});
