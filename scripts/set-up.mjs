// Installs the npm packages if they are missing or out of date. It can use none of them itself.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  console.error("Installing the npm packages");
  // A global install hands its settings down, and these packages belong in this folder.
  const here = ["--global=false", "--location=project", "--prefix", process.cwd()];
  const flags = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", ...here];
  execFileSync(process.execPath, [process.env.npm_execpath, "ci", ...flags], { stdio: ["ignore", 2, 2] });
}
