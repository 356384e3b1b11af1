import { type ResourceLimits, Worker } from "node:worker_threads";
import { InputError } from "../errors.js";
import { installed } from "./installation.js";
import type { Tasks } from "../services/worker-api.js";

export interface Order {
  id: number;
  task: keyof Tasks;
  input: unknown;
}

export type Reply = { id: number } & (
  { progress: number } | { result: unknown } | { error: string; isInput: boolean }
);

interface Pending {
  resolve: (result: never) => void;
  reject: (error: Error) => void;
  onProgress?: (share: number) => void;
}

/** The worker ended, or was stopped, before it answered. */
export class WorkerStopped extends Error {}

/** Runs tasks in a worker thread. It starts the thread when there is work, and a new one if that one has died. */
export class TaskRunner {
  private worker?: Worker;
  private readonly pending = new Map<number, Pending>();
  private orders = 0;

  constructor(private readonly limits?: ResourceLimits) {}

  run<Name extends keyof Tasks>(
    task: Name,
    input: Parameters<Tasks[Name]>[0],
    onProgress?: (share: number) => void,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const id = this.orders++;
    return new Promise((resolve, reject) => {
      this.pending.set(id, { resolve, reject, onProgress });
      (this.worker ??= this.start()).postMessage({ id, task, input } satisfies Order);
    });
  }

  /** Ends the thread at once, which gives its memory back and rejects the tasks in it. */
  stop(cause = "it was stopped"): void {
    void this.worker?.terminate();
    this.worker = undefined;
    for (const { reject } of this.pending.values()) reject(new WorkerStopped(`the worker ended: ${cause}`));
    this.pending.clear();
  }

  private start(): Worker {
    const worker = new Worker(installed("dist", "worker.js"), { resourceLimits: this.limits });
    const ended = (cause: string): void => void (this.worker === worker && this.stop(cause));
    worker.on("error", (error) => ended(error.message));
    worker.on("exit", (code) => ended(`exit code ${code}`));
    worker.on("message", (reply: Reply) => {
      const pending = this.pending.get(reply.id);
      if ("progress" in reply) return pending?.onProgress?.(reply.progress);
      this.pending.delete(reply.id);
      if ("result" in reply) pending?.resolve(reply.result as never);
      else pending?.reject(reply.isInput ? new InputError(reply.error) : new Error(reply.error));
    });
    return worker;
  }
}
