import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, workspace } from "../support/cli.js";

/** Prints, after the command's own output, whether V8 refused the bytecode; or undefined if it was given none. */
const PROBE = `const vm = require("node:vm");
vm.Script = class extends vm.Script {
  constructor(...given) {
    super(...given);
    process.on("exit", () => console.log(this.cachedDataRejected));
  }
};`;

function tagWith(command, { folder }) {
  const args = ["--require", join(folder, "probe.cjs"), command, "tag"];
  return execFileSync(process.execPath, args, { input: "The owl flies\n", encoding: "utf8" });
}

test("the command line starts from the build's bytecode", () => {
  expect(tagWith(CLI, workspace({ "probe.cjs": PROBE }))).toBe("The/DET owl/NOUN flies/VERB\nfalse\n");
});

test("it does without bytecode that another Node made", () => {
  const copy = workspace({ "probe.cjs": PROBE, "dist/cli-main.cache": "v18.0.0 aix ppc64\n\0\0" });
  for (const path of [
    "package.json",
    "dist/cli.js",
    "dist/cli-main.js",
    "dist/engine.wasm",
    "models/en-upos.tagsure",
  ])
    cpSync(path, join(copy.folder, path));
  expect(tagWith(join(copy.folder, "dist/cli.js"), copy)).toBe("The/DET owl/NOUN flies/VERB\nundefined\n");
});
