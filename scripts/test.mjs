// Installs the programs that the tests drive, builds and packages the extension, and runs every check.
import { spawnSync } from "node:child_process";
import { agreementPython, chromium, codeServer, conlluPython, neovim } from "./tools.cjs";

function npm(...args) {
  const { status } = spawnSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}

for (const install of [chromium, codeServer, neovim, conlluPython, agreementPython]) install();
npm("run", "lint");
npm("run", "package");
npm("exec", "--", "vitest", "run", ...process.argv.slice(2));
