import { stampOf } from "../platform/files.js";
import { WatchedFolders } from "../platform/watched-folders.js";
import { findTrainFiles, type Project } from "./project.js";

/** After a change, a search waits for this many times what the last one took, which matters in a huge tree. */
const BUSY_PAUSE = 20;
/** The same while nothing is reported. The search is still made, since a network drive reports nothing. */
const QUIET_PAUSE = 1000;
const MAX_PAUSE_MS = 60_000;

/** Notices changes to a project's `train` files, at next to no cost while there are none. */
export class TrainWatch {
  private paths: readonly string[] = [];
  private stamps = "";
  private folders?: WatchedFolders;
  private searchedAt = -Infinity;
  private searchMs = 0;

  constructor(private readonly project: Project | undefined) {}

  get isEmpty(): boolean {
    return this.paths.length === 0;
  }

  /** A text that changes when a file is added, written or removed. Calls must not overlap. */
  async state(): Promise<string> {
    const start = performance.now();
    const isQuiet = this.folders?.isQuiet;
    const pause = Math.min(MAX_PAUSE_MS, (isQuiet ? QUIET_PAUSE : BUSY_PAUSE) * this.searchMs);
    const isDue = start - this.searchedAt >= pause;
    if (isQuiet && !isDue) return this.stamps;
    if (isDue) {
      this.release();
      const folders = (this.folders = new WatchedFolders());
      this.paths = (await findTrainFiles(this.project, (path) => folders.add(path))).paths;
    }
    this.stamps = JSON.stringify(this.paths.map((path) => [path, stampOf(path)]));
    if (isDue) [this.searchedAt, this.searchMs] = [start, performance.now() - start];
    return this.stamps;
  }

  /** Ends the watching, so that the next call looks at the disk. */
  release(): void {
    this.folders?.close();
  }
}
