import { randomUUID } from "node:crypto";
import { constants, existsSync, realpathSync, rmSync, statSync } from "node:fs";
import { access, open, rename, rm, writeFile } from "node:fs/promises";
import { getSystemErrorMap } from "node:util";
import { InputError } from "../errors.js";

/** Words a failure of the file system, or an input error, as `path: cause`. Other errors are ours, and pass. */
export function fileError(path: string, error: unknown): unknown {
  if (error instanceof InputError) return new InputError(`${path}: ${error.message}`);
  const known = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0);
  if (!known) return error;
  return new InputError(`${path}: ${known[0] === "EISDIR" ? "this is a folder, not a file" : known[1]}`);
}

export function withFile<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw fileError(path, error);
  }
}

/** Changes when the file is written, replaced or removed. */
export function stampOf(path: string): string {
  try {
    const { mtimeMs, ctimeMs, size, ino } = statSync(path);
    return `${mtimeMs} ${ctimeMs} ${size} ${ino}`;
  } catch {
    return "";
  }
}

const drafts = new Set<string>();

/** Removes what `replaceFile` has half written, for a process that is about to end. */
export function removeDrafts(): void {
  for (const draft of drafts) rmSync(draft, { force: true });
}

/** Whether two paths lead to one existing file, through links too. */
export function isSameFile(path: string, other: string): boolean {
  return stampOf(path) !== "" && stampOf(path) === stampOf(other);
}

/** Writes beside the file and then renames, so the file is either as it was or complete. Links and modes stay. */
export async function replaceFile(
  path: string,
  content: string | Uint8Array | AsyncIterable<string | Uint8Array>,
): Promise<void> {
  const before = existsSync(path) ? statSync(path) : undefined;
  const target = before?.isFile() ? realpathSync(path) : path;
  const draft = `${target}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    // A pipe or a device must be written to, not replaced.
    if (before && !before.isFile()) return await writeFile(path, content);
    if (before) await access(path, constants.W_OK);
    drafts.add(draft);
    const handle = await open(draft, "wx", before?.mode);
    try {
      // The umask has narrowed the mode. Some file systems have no modes to set.
      if (before) await handle.chmod(before.mode).catch(() => {});
      await writeFile(handle, content);
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw error instanceof InputError ? error : fileError(path, error);
  } finally {
    drafts.delete(draft);
  }
}
