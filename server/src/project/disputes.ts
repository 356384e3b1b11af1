import { readFileSync } from "node:fs";
import { type Disputes, parseDisputes } from "../corpus/disputes.js";
import { withFile } from "../platform/files.js";

export function readDisputes(path: string): Disputes {
  return withFile(path, () => parseDisputes(readFileSync(path, "utf8")));
}
