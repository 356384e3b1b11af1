import { mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { stampOf } from "../../server/src/platform/files.js";
import { TrainWatch } from "../../server/src/project/train-watch.js";
import { workspace } from "../support/cli.js";

const system = vi.hoisted(() => ({ watching: "works" as "works" | "is silent" | "fails" }));
vi.mock("../../server/src/platform/files.js", { spy: true });
vi.mock("node:fs", async (original) => {
  const fs = await original<typeof import("node:fs")>();
  const watch = (path: string, options: object, listener: () => void) => {
    if (system.watching === "fails") throw Object.assign(new Error("too many watches"), { code: "ENOSPC" });
    return fs.watch(path, options, system.watching === "works" ? listener : () => {});
  };
  return { ...fs, watch };
});

/** Each reading of this clock is a tenth of a second later, so a search seems to be of a huge tree. */
let now = 0;
beforeEach(() => {
  system.watching = "works";
  vi.spyOn(performance, "now").mockImplementation(() => (now += 100));
});
afterEach(() => void vi.restoreAllMocks());

async function watching(train: string[], prepare?: (folder: string) => void) {
  const { folder, write } = workspace({ "project/gold/deep/a.tok": "a", "outside/b.tok": "b" });
  prepare?.(folder);
  const watch = new TrainWatch({ path: join(folder, "project", "tagsure.json"), train });
  onTestFinished(() => watch.release());
  let state = await watch.state();
  /** Waits for the next change, while the clock stays short of the search that is made anyway. */
  const changed = async (): Promise<string> => {
    const [before, start] = [state, now];
    await vi.waitUntil(async () => ((now = start + 3000), (state = await watch.state())) !== before, 20_000);
    return state;
  };
  return { folder, write, watch, changed };
}

test("no file is looked at while its folder is quiet", async () => {
  const { watch } = await watching(["gold"]);
  vi.mocked(stampOf).mockClear();
  for (let turn = 0; turn < 50; turn++) expect(await watch.state()).toContain("a.tok");
  expect(stampOf).not.toHaveBeenCalled();
});

test("files that are written, added and removed are noticed, in new and replaced folders too", async () => {
  const { folder, write, changed } = await watching(["**/*.tok"]);
  write("project/gold/deep/a.tok", "longer");
  await changed();
  write("project/new/er/c.tok", "c");
  expect(await changed()).toContain("c.tok");
  renameSync(join(folder, "project/new"), join(folder, "old"));
  mkdirSync(join(folder, "project/new/er"), { recursive: true });
  expect(await changed()).not.toContain("c.tok");
  write("project/new/er/d.tok", "d");
  expect(await changed()).toContain("d.tok");
  rmSync(join(folder, "project/gold/deep/a.tok"));
  expect(await changed()).not.toContain("a.tok");
});

test("so is a folder outside the project that did not exist", async () => {
  const { write, changed } = await watching(["../later/on/*.tok"]);
  write("later/on/c.tok", "c");
  expect(await changed()).toContain("c.tok");
});

test("so is the target of a link", async () => {
  const link = (folder: string): void =>
    symlinkSync(join(folder, "outside/b.tok"), join(folder, "project/gold/link.tok"));
  const { write, changed } = await watching(["gold"], link);
  write("outside/b.tok", "longer");
  expect(await changed()).toContain("link.tok");
});

test("where the system cannot watch, every call looks", async () => {
  system.watching = "fails";
  const { write, watch } = await watching(["gold"]);
  const before = await watch.state();
  write("project/gold/deep/a.tok", "longer");
  expect(await watch.state()).not.toBe(before);
});

test("where it reports nothing, a change is found within a minute, or at once on a hint", async () => {
  system.watching = "is silent";
  const { write, watch } = await watching(["gold"]);
  write("project/gold/c.tok", "c");
  expect(await watch.state()).not.toContain("c.tok");
  now += 60_000;
  const before = await watch.state();
  expect(before).toContain("c.tok");
  write("project/gold/c.tok", "longer");
  watch.release();
  expect(await watch.state()).not.toBe(before);
});
