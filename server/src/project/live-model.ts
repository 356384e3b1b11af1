import { setTimeout as sleep } from "node:timers/promises";
import { Tagset } from "../corpus/tagset.js";
import { InputError, messageOf } from "../errors.js";
import type { Model } from "../model/model.js";
import { stampOf } from "../platform/files.js";
import { inSlices } from "../platform/slices.js";
import { TaskRunner, WorkerStopped } from "../platform/worker-thread.js";
import type { Notice } from "../protocol.js";
import { baseModel } from "./learn.js";
import { unpackModel } from "./models.js";
import type { OpenFile } from "./open-file.js";
import { type Project, readOptionsFor, trainFiles } from "./project.js";
import type { Source } from "./source.js";

export interface LiveModelEvents {
  /** The tagset or the model is another one. */
  changed(live: LiveModel): void;
  /** Without a notice, the one that was reported under this key is over. */
  notice(key: string, notice?: Notice): void;
}

/** Lessons that come this close together are learnt in one go. */
const PAUSE_MS = 100;
/** Each new model empties the caches, so a run of lessons brings one no more often than this. */
const ROUND_MS = 700;
const IDLE_WORKER_MS = 60_000;
const ATTEMPTS = 3;

/**
 * The model of the open files that share a base model and a project. It follows the model's file, the `train`
 * files and the confirmed tags, and keeps the last good model through any fault.
 */
export class LiveModel {
  readonly files = new Set<OpenFile>();
  tagset?: Tagset;
  model?: Model;
  /** The URIs of the open files, and the paths of the others, that `model` was adapted to. */
  learntFrom = new Set<string>();
  /** Settles when there is a first model, or it is clear that there will be none. */
  readonly ready: Promise<void>;
  private becomeReady!: () => void;
  private base?: Model;
  private baseStamp?: string;
  private learns = true;
  private trainPaths?: string[];
  private globAgainAt = 0;
  private learnt?: string;
  private roundStart = -Infinity;
  private isDue = false;
  private isRunning = false;
  private readonly runner = new TaskRunner({ maxYoungGenerationSizeMb: 6 });
  private idleTimer?: NodeJS.Timeout;

  constructor(
    /** Absent for a project that starts from its tags alone. */
    readonly path: string | undefined,
    private project: Project | undefined,
    private readonly events: LiveModelEvents,
  ) {
    this.ready = new Promise((resolve) => (this.becomeReady = resolve));
  }

  /** Looks at the model's file now, and at the `train` files soon. */
  follow(project: Project | undefined, learns: boolean): void {
    if (project !== this.project || performance.now() > this.globAgainAt) this.trainPaths = undefined;
    this.project = project;
    this.learns = learns;
    this.loadBase();
    this.relearn();
  }

  /** Adapts the model in the background, if what it should learn from has changed. */
  relearn(): void {
    this.isDue = true;
    if (!this.isRunning) void this.run();
  }

  /** Gives the worker's memory back. It starts again when there is more to learn. */
  rest(): void {
    if (this.isRunning && this.files.size > 0) return;
    clearTimeout(this.idleTimer);
    this.runner.stop();
  }

  private loadBase(): void {
    const stamp = this.path === undefined ? "" : stampOf(this.path);
    if (stamp === this.baseStamp) return;
    this.baseStamp = stamp;
    try {
      this.base = baseModel(this.path, this.project);
      this.events.notice(`model ${this.path}`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const message = `${error.message}.${this.base ? " The last good model stays in use." : ""}`;
      const remedy = this.project?.model === undefined ? "model" : { path: this.project.path };
      return this.events.notice(`model ${this.path}`, { message, remedy });
    }
    const extra = this.base.data ? (this.project?.tags ?? []) : [];
    this.tagset = new Tagset([...new Set([...this.base.tags, ...extra])]);
    // Suggestions from before the project's own tags and files are learnt would mislead.
    const mustAdapt = this.base.data && (this.hasExtraTags || (this.learns && !!this.project?.train?.length));
    this.learnt = undefined;
    this.use(mustAdapt ? undefined : this.base, new Set());
  }

  private get hasExtraTags(): boolean {
    return this.tagset!.tags.length > this.base!.tags.length;
  }

  private async run(): Promise<void> {
    this.isRunning = true;
    for (let failures = 0; this.isDue && this.files.size > 0;) {
      if (this.model) await sleep(Math.max(PAUSE_MS, this.roundStart + ROUND_MS - performance.now()));
      this.isDue = false;
      try {
        await this.adapt();
        failures = 0;
      } catch (error) {
        if (error instanceof WorkerStopped && ++failures < ATTEMPTS) {
          [this.isDue, this.learnt] = [true, undefined];
        } else {
          this.events.notice("learning", { message: `The model could not learn: ${messageOf(error)}.` });
        }
      }
    }
    this.isRunning = false;
    this.becomeReady();
  }

  private async adapt(): Promise<void> {
    const { base, project } = this;
    if (!base?.data) return;
    const trainPaths = this.learns ? (this.trainPaths ??= await this.findTrainFiles()) : [];
    const open = this.learns ? [...this.files] : [];
    const revisions = (): string => open.map(({ document }) => document.revision).join();
    for (const { lessons, document } of open) {
      const { revision } = document;
      if (lessons) await inSlices(lessons.update(), () => document.revision !== revision);
      // The edit that cut the counting short has asked for another round.
      if (document.revision !== revision) return void (this.isDue = true);
    }
    const counted = revisions();
    const teaching = open.filter(
      ({ lessons, layoutFault }) => lessons && !lessons.isEmpty && layoutFault === undefined,
    );
    const files = trainPaths
      .filter((path) => !open.some((file) => file.path === path))
      .map((path): Source => ({ path, options: readOptionsFor(project, path) }));
    const state = JSON.stringify([
      teaching.map(({ lessons }) => lessons!.revision),
      files,
      files.map(({ path }) => stampOf(path)),
    ]);
    if (state === this.learnt || base !== this.base || counted !== revisions()) return;
    this.learnt = state;
    if (teaching.length + files.length === 0 && !this.hasExtraTags) return this.use(base, new Set());

    clearTimeout(this.idleTimer);
    this.roundStart = performance.now();
    const lessons = teaching.map(({ lessons }) => lessons!.snapshot());
    const { model, warnings } = await this.runner.run("learn", {
      base: base.data,
      tags: project?.tags ?? [],
      files,
      counted: lessons,
    });
    this.idleTimer = setTimeout(() => this.rest(), IDLE_WORKER_MS).unref();
    this.events.notice(
      `lessons ${project?.path}`,
      warnings.length > 0 ? { message: warnings[0] } : undefined,
    );
    const learntFrom = new Set([
      ...teaching.map(({ document }) => document.uri),
      ...files.map(({ path }) => path),
    ]);
    if (base === this.base) this.use(unpackModel(model), learntFrom);
  }

  /** In a huge tree the search is repeated less often, so that it takes a small share of the time. */
  private async findTrainFiles(): Promise<string[]> {
    const start = performance.now();
    const paths = await trainFiles(this.project);
    this.globAgainAt = start + 20 * (performance.now() - start);
    return paths;
  }

  private use(model: Model | undefined, learntFrom: Set<string>): void {
    if (model && model === this.model) return;
    this.model = model;
    this.learntFrom = learntFrom;
    this.events.changed(this);
    if (model) this.becomeReady();
  }
}
