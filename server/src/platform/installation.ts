import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const root = dirname(createRequire(__filename).resolve("tagsure/package.json"));

/** The path of a file that ships with the extension and with the npm package. */
export function installed(...parts: string[]): string {
  return join(root, ...parts);
}
