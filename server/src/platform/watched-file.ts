import { InputError } from "../errors.js";
import { stampOf } from "./files.js";

/** What a file holds. It is read again when it has changed, and its last good version outlasts a broken one. */
export class WatchedFile<T> {
  value?: T;
  /** Why the version on disk is not in use. */
  fault?: string;
  private stamp?: string;

  constructor(
    readonly path: string,
    private readonly read: (path: string) => T,
  ) {}

  refresh(): this {
    const stamp = stampOf(this.path);
    if (stamp === this.stamp) return this;
    this.stamp = stamp;
    try {
      this.value = this.read(this.path);
      this.fault = undefined;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.fault = error.message;
    }
    return this;
  }
}
