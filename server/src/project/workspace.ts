import { basename, dirname, sep } from "node:path";
import { taggingFor } from "../tagger/findings.js";
import { DEFAULT_SETTINGS, type Settings, type Notice } from "../protocol.js";
import { LiveModel } from "./live-model.js";
import { modelPath } from "./models.js";
import type { OpenFile } from "./open-file.js";
import { baseModelPath } from "./project.js";
import { ProjectWatch } from "./watch.js";

export interface WorkspaceEvents {
  /** What is shown of these files is out of date, though their text did not change. */
  changed(files: OpenFile[]): void;
  notice(notice: Notice): void;
}

/** The open files, each joined to its project and its model. */
export class Workspace {
  settings = DEFAULT_SETTINGS;
  /** The roots that a relative `tagsure.model` is looked for in. */
  folders: string[] = [];
  readonly projects = new ProjectWatch((key, notice) => this.report(key, notice));
  private readonly models = new Map<string, LiveModel>();
  private readonly members = new Map<OpenFile, LiveModel | undefined>();
  private readonly notices = new Map<string, string>();

  constructor(private readonly events: WorkspaceEvents) {}

  add(file: OpenFile): void {
    this.members.set(file, undefined);
    this.join(file)?.follow(file.project, this.settings.learn);
  }

  remove(file: OpenFile): void {
    this.leave(file);
    this.members.delete(file);
  }

  modelOf(file: OpenFile): LiveModel | undefined {
    return this.members.get(file);
  }

  nameOfModel(file: OpenFile): string | undefined {
    const live = this.members.get(file);
    return live?.tagset && (live.path === undefined ? "project model" : basename(live.path, ".tagsure"));
  }

  configure(settings: Settings): void {
    const before = this.settings;
    this.settings = settings;
    if (settings.model !== before.model || settings.learn !== before.learn) this.poll();
    if (JSON.stringify(settings) !== JSON.stringify(before)) this.rebase([...this.members.keys()]);
  }

  /** Looks for changes to tagsure.json files, model files, `train` files and layouts. */
  poll(): void {
    for (const file of this.members.keys()) this.join(file);
    for (const live of this.models.values()) live.follow([...live.files][0].project, this.settings.learn);
  }

  /** Call when a file's text or chosen layout has changed, once typing has paused. */
  touch(file: OpenFile): void {
    if (file.recogniseLayout()) this.events.changed([file]);
    this.members.get(file)?.relearn();
  }

  /** Tells the user once, and again only after the notice has changed or been over. */
  report(key: string, notice?: Notice): void {
    if (!notice) return void this.notices.delete(key);
    if (this.notices.get(key) !== notice.message) this.events.notice(notice);
    this.notices.set(key, notice.message);
  }

  /** The innermost root that holds the file, or else the file's own folder. */
  folderOf(path: string): string {
    return this.rootOf(path) ?? dirname(path);
  }

  /** The file of `tagsure.model`, as the file at `path` sees it. */
  settingPath(path: string | undefined): string {
    return modelPath(
      this.settings.model,
      (path && this.rootOf(path)) ?? this.folders[0] ?? (path && dirname(path)),
    );
  }

  private rootOf(path: string): string | undefined {
    return this.folders
      .filter((folder) => path.startsWith(folder + sep))
      .sort()
      .at(-1);
  }

  private join(file: OpenFile): LiveModel | undefined {
    const { project, isBroken } = this.projects.around(file.path && dirname(file.path));
    const isNewProject = project !== file.project;
    file.project = project;
    const path = baseModelPath(project, this.settingPath(file.path));
    const key = JSON.stringify([path, project?.path, project?.tags]);
    let live = isBroken ? undefined : this.models.get(key);
    if (live === this.members.get(file) && (live || isBroken)) {
      if (file.recogniseLayout() || isNewProject) this.events.changed([file]);
      return live;
    }
    this.leave(file);
    if (!live && !isBroken) {
      const changed = ({ files }: LiveModel): void => this.rebase([...files]);
      live = new LiveModel(path, project, { changed, notice: (key, notice) => this.report(key, notice) });
      this.models.set(key, live);
    }
    live?.files.add(file);
    this.members.set(file, live);
    this.rebase([file]);
    return live;
  }

  private leave(file: OpenFile): void {
    const live = this.members.get(file);
    if (!live) return;
    live.files.delete(file);
    live.rest();
    live.relearn();
    if (live.files.size > 0) return;
    this.notices.delete(`model ${live.path}`);
    for (const [key, each] of this.models) if (each === live) this.models.delete(key);
  }

  private rebase(files: OpenFile[]): void {
    for (const file of files) {
      const live = this.members.get(file);
      file.useTagset(live?.tagset);
      file.recogniseLayout();
      const isLesson = [file.document.uri, file.path].some((name) => name && live?.learntFrom.has(name));
      file.useTagging(live?.model && taggingFor(live.model, this.settings, isLesson));
    }
    this.events.changed(files);
  }
}
