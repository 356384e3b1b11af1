// Installs the npm packages if they are missing or out of date. It can use none of them itself.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  console.error("Installing the npm packages");
  execFileSync(
    process.execPath,
    [process.env.npm_execpath, "ci", "--include=dev", "--no-audit", "--no-fund"],
    { stdio: "inherit" },
  );
}
