import { type FSWatcher, watch } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";

/** A user's watches are few, and shared by all their programs. */
const MAX_WATCHES = 2048;
/** These watch a whole tree natively, and Windows cannot rename a folder that holds a watched one. */
const WATCHES_TREES = process.platform === "win32" || process.platform === "darwin";

/** Says whether anything may have changed in some folders since each was added. */
export class WatchedFolders {
  /** False from the first change on, and where the system cannot watch them all. */
  isQuiet = true;
  private readonly watchers = new Map<string, FSWatcher>();

  /** A file can be added too. One that does not exist is waited for. */
  add(given: string): void {
    const path = resolve(given);
    if (!this.isQuiet || this.covers(path)) return;
    if (this.watchers.size === MAX_WATCHES) return this.close();
    try {
      const watcher = watch(path, { persistent: false, recursive: WATCHES_TREES }, () => this.close());
      this.watchers.set(
        path,
        watcher.on("error", () => this.close()),
      );
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if ((code === "ENOENT" || code === "ENOTDIR") && dirname(path) !== path) this.add(dirname(path));
      else if (code !== "EACCES") this.close();
    }
  }

  close(): void {
    this.isQuiet = false;
    for (const watcher of this.watchers.values()) watcher.close();
    this.watchers.clear();
  }

  private covers(path: string): boolean {
    return (
      this.watchers.has(path) ||
      (WATCHES_TREES && [...this.watchers.keys()].some((folder) => path.startsWith(join(folder, sep))))
    );
  }
}
