import { constants, getPriority, setPriority } from "node:os";
import { parentPort } from "node:worker_threads";
import { InputError, messageOf } from "./errors.js";
import type { Order, Reply } from "./platform/worker-thread.js";
import { tasks } from "./services/worker-api.js";

parentPort!.on("message", async ({ id, task, input }: Order) => {
  if (task === "learn") giveWay();
  // A new model is moved, not copied, since copying it would hold up the server's own thread.
  const reply = (message: Reply): void =>
    parentPort!.postMessage(message, task === "learn" ? [...new Set(buffersIn(message))] : []);
  try {
    reply({ id, result: await tasks[task](input as never, (progress) => reply({ id, progress })) });
  } catch (error) {
    reply({ id, error: messageOf(error), isInput: error instanceof InputError });
  }
});

/** Learning must not take a core from the editor. Only Linux gives each thread a priority of its own. */
function giveWay(): void {
  if (process.platform === "linux")
    setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
}

function buffersIn(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(buffersIn) : [];
}
