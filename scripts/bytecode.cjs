// Runs the built command line with this script's arguments, and keeps the bytecode of all that it ran for cli/start.ts.
const { readFileSync, writeFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { resolve } = require("node:path");
const { Script } = require("node:vm");

const entry = resolve(__dirname, "../dist/cli.js");
const script = new Script(readFileSync(resolve(__dirname, "../dist/cli-main.js"), "utf8"));
const maker = Buffer.from(`${process.version} ${process.platform} ${process.arch}\n`);
process.on("exit", () => writeFileSync(3, Buffer.concat([maker, script.createCachedData()])));
// Bytecode is taken only under the flags that it was kept under, and a process starts with none.
const load = (name) => (name === "node:v8" ? { setFlagsFromString() {} } : createRequire(entry)(name));
script.runInThisContext()(load, entry);
