import { once } from "node:events";
import { replaceFile } from "../host/files.js";

export function warn(message: string): void {
  process.stderr.write(`${message}\n`);
}

/** Writes to the standard output no faster than it is read, or to a file that appears only when it is complete. */
export async function emit(pieces: AsyncIterable<string | Uint8Array>, out?: string): Promise<void> {
  if (out !== undefined && out !== "-") return replaceFile(out, pieces);
  for await (const piece of pieces) if (!process.stdout.write(piece)) await once(process.stdout, "drain");
}

/** Runs a job with a line of progress, where a person is watching. */
export async function withProgress<T>(
  label: string,
  job: (onProgress: (share: number) => void) => Promise<T>,
): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY) return job(() => {});
  const show = (share: number): void => void stderr.write(`\r${label} ${Math.round(100 * share)}%`);
  try {
    show(0);
    return await job(show);
  } finally {
    stderr.write("\r");
    stderr.clearLine(0);
  }
}
