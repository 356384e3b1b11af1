import { once } from "node:events";
import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../errors.js";
import { removeDrafts, replaceFile, withFile } from "../platform/files.js";

export function warn(message: string): void {
  process.stderr.write(`${message}\n`);
}

/** Writes to the standard output no faster than it is read, or to a file that appears only when it is complete. */
export async function emit(pieces: AsyncIterable<string | Uint8Array>, out?: string): Promise<void> {
  if (out !== undefined && out !== "-") {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
      process.once(signal, () => {
        removeDrafts();
        process.kill(process.pid, signal);
      });
    }
    return replaceFile(out, pieces);
  }
  for await (const piece of pieces) if (!process.stdout.write(piece)) await once(process.stdout, "drain");
}

/** Refuses a path that cannot be written before a long job, and not after it. */
export function checkDestination(path: string): void {
  withFile(path, () => {
    if (path === "-" || path === "") throw new InputError("give the name of a file to write");
    const exists = existsSync(path);
    if (exists && statSync(path).isDirectory()) throw new InputError("this is a folder, not a file");
    accessSync(exists ? path : dirname(path), constants.W_OK);
  });
}

/** Runs a job with a line of progress, where a person is watching. */
export async function withProgress<T>(
  label: string,
  job: (onProgress: (share: number) => void) => Promise<T>,
): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY) return job(() => {});
  let shown = -1;
  const show = (share: number): void => {
    const percent = Math.round(100 * share);
    if (percent > shown) stderr.write(`\r${label} ${(shown = percent)}%`);
  };
  try {
    show(0);
    return await job(show);
  } finally {
    stderr.write("\r");
    stderr.clearLine(0);
  }
}
