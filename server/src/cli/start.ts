// Runs main.ts from the bytecode that the build kept, which saves parsing it. Bytecode suits only the Node that made it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

const filename = join(__dirname, "cli-main.js");
const cache = readFileSync(join(__dirname, "cli-main.cache"));
const end = cache.indexOf("\n");
const isOurs = cache.toString("utf8", 0, end) === `${process.version} ${process.platform} ${process.arch}`;
const cachedData = isOurs ? cache.subarray(end + 1) : undefined;
new Script(readFileSync(filename, "utf8"), { filename, cachedData }).runInThisContext()(require, __filename);
