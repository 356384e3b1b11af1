// Compiles server/wasm/main.ts, with the engine's own TypeScript, to WebAssembly. docs/architecture.md gives the rules.
import { existsSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import asc from "assemblyscript/asc";

const OPTIONS = "-O3 --runtime stub --enable simd --noAssert --uncheckedBehavior always --use abort=";

const STAND_INS = [
  'import { Float32Array, Float64Array, Int8Array, Int32Array, Uint8Array, Uint16Array } from "./buffers.js";',
  'import { Math } from "./math.js";',
  'import { field } from "./read.js";',
].join("\n");

/** `flags` are those of `asc`. With --debug, a profile shows the functions' names. */
export async function compileEngine(...flags) {
  let binary;
  const { error, stderr } = await asc.main(
    ["server/wasm/main.ts", "--outFile", "engine.wasm", ...OPTIONS.split(" "), ...flags],
    {
      readFile(name) {
        const path = name.replaceAll("\\", "/");
        if (!existsSync(path)) return null;
        const source = readFileSync(path, "utf8");
        if (!path.includes("server/src/")) return source;
        const wasm = posix.relative(posix.dirname(path), "server/wasm");
        return respelt(`${path.endsWith("/tables.ts") ? withReaders(source) : source}${STAND_INS}`, wasm);
      },
      writeFile: (_, content) => void (binary = content),
    },
  );
  if (error) throw new Error(`${error.message}\n${stderr}`);
  return binary;
}

/** Respells what AssemblyScript lacks, line for line. Any other such syntax is an error of the compiler. */
function respelt(source, wasm) {
  return source
    .replace(/^import [^;]*;/gm, (statement) =>
      statement
        .replace(/\btype /g, "")
        .replace(/"(\S*)\/([\w-]+)\.js"/, (_, folder, name) =>
          existsSync(`server/wasm/${name}.ts`) ? `"${wasm}/${name}"` : `"${folder}/${name}"`,
        ),
    )
    .replace(/const \{ ([\w:, ]+) \} = ([\w.![\] -]+);/g, (_, names, owner) => {
      const parts = names.split(", ").map((part) => part.split(": "));
      return `const ${parts.map(([key, name = key]) => `${name} = ${owner}.${key}`).join(", ")};`;
    })
    .replace(/^( {2}(?:private )?(?:readonly )?\w+) = new (\w+)\(/gm, "$1: $2 = new $2(");
}

/** Makes each interface a class whose fields read their own values from JavaScript. */
function withReaders(source) {
  return source
    .replaceAll("export interface", "export class")
    .replace(/^ {2}(\w+): (?:readonly )?(.+);/gm, '$1: $2 = field<$2>("$1");');
}
