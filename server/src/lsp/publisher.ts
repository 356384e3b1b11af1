import type { Diagnostic, Range } from "vscode-languageserver";
import { type Counts, diagnostic, listing, misfitOf, sweep } from "../features/diagnostics.js";
import { inSlices } from "../platform/slices.js";
import type { OpenFile } from "../project/open-file.js";
import { Notifications } from "../protocol.js";
import type { Session } from "./session.js";

/** Typing and hints go first: whole-file work starts after this pause. */
const PAUSE_MS = 80;
/** A sweep that takes longer than this shows what it has found so far, which is what lies near the view. */
const PATIENCE_MS = 150;
/** A request for more segments than this is for the whole file, and says nothing of the view. */
const MAX_VIEW_SEGMENTS = 1000;

/** Keeps each file's diagnostics and status up to date, in the background. */
export class Publisher {
  private readonly jobs = new WeakMap<OpenFile, { timer?: NodeJS.Timeout }>();
  private readonly overflowing = new WeakSet<OpenFile>();
  private isRefreshDue = false;

  constructor(private readonly session: Session) {}

  /** Gives up the file's sweep, and starts another after a pause. */
  schedule(file: OpenFile): void {
    clearTimeout(this.jobs.get(file)?.timer);
    const job = { timer: setTimeout(() => void this.publish(file), PAUSE_MS) };
    this.jobs.set(file, job);
  }

  /** For a change that the client cannot know of: it must ask for hints and colours again. */
  redraw(files: readonly OpenFile[]): void {
    const open = files.filter((file) => this.isOpen(file));
    for (const file of open) this.schedule(file);
    if (open.length === 0 || this.isRefreshDue) return;
    this.isRefreshDue = true;
    queueMicrotask(() => {
      this.isRefreshDue = false;
      const { connection, capabilities } = this.session;
      const { inlayHint, semanticTokens } = capabilities.workspace ?? {};
      if (inlayHint?.refreshSupport) connection.languages.inlayHint.refresh().catch(() => {});
      if (semanticTokens?.refreshSupport) connection.languages.semanticTokens.refresh().catch(() => {});
    });
  }

  /** Takes a request for hints as a sign of what is in view. */
  noteView(file: OpenFile, range: Range): void {
    const { document } = file;
    const [first, last] = [document.segmentAt(range.start).index, document.segmentAt(range.end).index];
    if (last - first > MAX_VIEW_SEGMENTS) return;
    const middle = document.segments[(first + last) >> 1];
    if (middle === document.segmentAt(file.focus)) return;
    file.focus = middle.start;
    if (this.overflowing.has(file)) this.schedule(file);
  }

  private async publish(file: OpenFile): Promise<void> {
    if (!this.isOpen(file)) return;
    const { workspace } = this.session;
    workspace.touch(file);
    const { analysis, document, layoutFault } = file;
    if (!analysis) {
      const start = { start: { line: 0, character: 0 }, end: { line: 1, character: 0 } };
      return this.send(
        file,
        layoutFault === undefined
          ? []
          : [diagnostic("format", start, `The layout is unclear: ${layoutFault}`)],
      );
    }
    const misfit = misfitOf(analysis);
    workspace.report(
      `misfit ${document.uri}`,
      misfit && { message: "The file's tags do not fit the model.", remedy: "model" },
    );

    const job = this.jobs.get(file);
    const { revision } = document;
    const isStale = (): boolean =>
      this.jobs.get(file) !== job || !this.isOpen(file) || document.revision !== revision;
    const found: Diagnostic[] = [];
    const early = setTimeout(() => {
      if (isStale()) return;
      this.overflowing.add(file);
      this.send(file, listing(found));
    }, PATIENCE_MS);
    const done = await inSlices(sweep(analysis, file.focus, found), isStale);
    clearTimeout(early);
    if (!done) return;
    if (done.value.unlisted > 0) this.overflowing.add(file);
    else this.overflowing.delete(file);
    this.send(file, listing(found, done.value.unlisted), done.value);
  }

  private send(file: OpenFile, diagnostics: Diagnostic[], counts?: Counts): void {
    const { connection, workspace } = this.session;
    const { uri, version } = file.document;
    const { project } = file;
    const model = workspace.nameOfModel(file);
    void connection.sendDiagnostics({ uri, version, diagnostics });
    this.session.notify(Notifications.status, {
      uri,
      version,
      model,
      project: project && {
        path: project.path,
        setsModel: project.model !== undefined || !!project.tags?.length,
      },
      layout: file.layout,
      counts,
    });
  }

  private isOpen(file: OpenFile): boolean {
    return this.session.files.get(file.document.uri) === file;
  }
}
