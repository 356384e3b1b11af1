import { InputError } from "../errors.js";
import type { Notice } from "../protocol.js";
import { stampOf } from "../platform/files.js";
import { findProject, type Project, readProject } from "./project.js";

/** Reads each tagsure.json again when it has changed, and keeps the last good version of one that is broken. */
export class ProjectWatch {
  private readonly known = new Map<string, { stamp: string; project?: Project }>();

  constructor(private readonly report: (key: string, notice?: Notice) => void) {}

  /** `isBroken` means that there is a tagsure.json, but no version of it could be read. */
  around(folder: string | undefined): { project?: Project; isBroken: boolean } {
    const path = folder === undefined ? undefined : findProject(folder);
    if (path === undefined) return { isBroken: false };
    const entry = this.known.get(path) ?? { stamp: "" };
    this.known.set(path, entry);
    const stamp = stampOf(path);
    if (stamp !== entry.stamp) {
      entry.stamp = stamp;
      try {
        entry.project = readProject(path);
        this.report(path);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        const message = `${error.message}.${entry.project ? " Its last good version stays in use." : ""}`;
        this.report(path, { message, remedy: { path } });
      }
    }
    return { project: entry.project, isBroken: !entry.project };
  }
}
