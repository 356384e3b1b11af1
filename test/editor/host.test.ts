import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { runTests } from "@vscode/test-electron";
import { expect, test } from "vitest";
import { folderWith } from "../support/workbench.mjs";

// VSCODE_EXECUTABLE names a desktop VS Code to run the same suite in.
test("the extension-host suite passes", { timeout: 300_000 }, async () => {
  const folder = folderWith({ "weather.json": readFileSync("examples/impossible/weather.json") });
  await runTests({
    vscodeExecutablePath: process.env.VSCODE_EXECUTABLE ?? resolve("test/support/headless-code.cjs"),
    extensionDevelopmentPath: resolve("."),
    extensionTestsPath: resolve("test/editor/host/index.cjs"),
    launchArgs: [folder],
  });
  const { passed, failures } = JSON.parse(readFileSync(join(folder, "results.json"), "utf8"));
  expect(failures).toEqual([]);
  expect(passed).toBe(readFileSync("test/editor/host/suite.cjs", "utf8").match(/^test\(/gm).length);
});
