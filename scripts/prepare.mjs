// Builds the package when npm installs it from its source.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";

// A global install does not install the build's tools.
if (!existsSync("node_modules/esbuild")) await import("./set-up.mjs");
await import("./build.mjs");

// For a global install from git, npm links its temporary clone where the package belongs. It would
// unpack the package through that link, and then delete the clone.
const { npm_config_global, npm_config_location, npm_execpath, npm_package_name } = process.env;
const isGlobal = npm_config_global === "true" || npm_config_location === "global";
if (isGlobal && basename(process.cwd()).startsWith("git-clone")) {
  const root = execFileSync(process.execPath, [npm_execpath, "root", "--global"], { encoding: "utf8" });
  const home = join(root.trim(), npm_package_name);
  if (existsSync(home) && realpathSync(home) === realpathSync(".")) {
    unlinkSync(home);
    mkdirSync(home);
  }
}
