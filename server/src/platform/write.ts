// The one way in which Tagsure writes a file.
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  ftruncateSync,
  openSync,
  readlinkSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  lstatSync,
  statSync,
  writeSync,
} from "node:fs";
import { open, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { InputError } from "../errors.js";
import { fileError, isSameFile, withFile } from "./files.js";

type Content = string | Uint8Array | AsyncIterable<string | Uint8Array>;

/** The files that an output is made from. */
export interface Sources {
  paths: readonly string[];
  /** Completes "the … would replace" in the refusal. */
  refusal: string;
  /** Whether one may be rewritten under its own name. */
  allowsInPlace?: boolean;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** Refuses a path that cannot be written, or must not be. Call it before a long job too, and not only after it. */
export function checkDestination(path: string, sources?: Sources): void {
  const target = withFile(path, () => {
    if (path === "-" || path === "") throw new InputError("give the name of a file to write");
    const source = sources?.paths.find((each) => resolve(each) === resolve(path) || isSameFile(each, path));
    if (source !== undefined && !(sources!.allowsInPlace && resolve(source) === resolve(path))) {
      throw new InputError(
        `${sources!.refusal}${resolve(source) === resolve(path) ? "" : `, ${source}, by another name`}`,
      );
    }
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) throw new InputError("this is a folder, not a file");
    accessSync(stats ? path : dirname(targetOf(path)), stats ? constants.W_OK : constants.F_OK);
    return stats && !stats.isFile() ? undefined : targetOf(path);
  });
  if (target !== undefined)
    withFile(`${path}: its folder cannot be written to`, () => accessSync(dirname(target), constants.W_OK));
}

/** Writes a draft beside the file and then puts it in place, so the file is either as it was or complete. Links, owner and mode stay. */
export async function writeWhole(path: string, content: Content, sources?: Sources): Promise<void> {
  checkDestination(path, sources);
  const before = statSync(path, { throwIfNoEntry: false });
  // A pipe or a device must be written to, not replaced.
  if (before && !before.isFile())
    return writeFile(path, content).catch((error: unknown) => rethrow(path, error));
  const target = targetOf(path);
  const draft = `${target}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  const removeDraft = (): void => rmSync(draft, { force: true });
  // A program that handles the signal itself decides whether it ends.
  const onSignal = (signal: NodeJS.Signals): void => {
    if (process.listenerCount(signal) > 1) return;
    release();
    process.kill(process.pid, signal);
  };
  const release = (): void => {
    removeDraft();
    process.off("exit", removeDraft);
    for (const signal of SIGNALS) process.off(signal, onSignal);
  };
  process.on("exit", removeDraft);
  for (const signal of SIGNALS) process.on(signal, onSignal);
  try {
    const handle = await open(draft, "wx", before?.mode);
    let canRename = !before || before.nlink === 1;
    try {
      if (before) await handle.chown(before.uid, before.gid).catch(() => (canRename = false));
      // The umask has narrowed the mode. Some file systems have no modes to set.
      if (before) await handle.chmod(before.mode).catch(() => {});
      await writeFile(handle, content);
      await handle.sync();
    } finally {
      await handle.close();
    }
    if (canRename) renameSync(draft, target);
    else copyInto(target, draft);
  } catch (error) {
    rethrow(path, error);
  } finally {
    release();
  }
}

/** An input error in the content names its own file. */
function rethrow(path: string, error: unknown): never {
  throw error instanceof InputError ? error : fileError(path, error);
}

/** Where a link leads, even if nothing is there yet. */
function targetOf(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? targetOf(resolve(dirname(path), readlinkSync(path))) : path;
}

/**
 * Renaming would part a file from its hard links, or from its owner. No signal handler can run during this copy, and
 * it goes from the end, so that a full disk stops it before any old byte is lost.
 */
function copyInto(target: string, draft: string): void {
  const [{ size }, { size: oldSize }] = [statSync(draft), statSync(target)];
  const [from, to] = [openSync(draft, "r"), openSync(target, "r+")];
  const block = Buffer.alloc(2 ** 20);
  const copy = (start: number, end: number): void => {
    while (start < end)
      start += writeSync(
        to,
        block,
        0,
        readSync(from, block, 0, Math.min(block.length, end - start), start),
        start,
      );
  };
  let length = oldSize;
  try {
    copy(oldSize, size);
    length = size;
    copy(0, Math.min(size, oldSize));
  } finally {
    ftruncateSync(to, length);
    [from, to].forEach((file) => closeSync(file));
  }
}
