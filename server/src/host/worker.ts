import { parentPort } from "node:worker_threads";
import { InputError, messageOf } from "../errors.js";
import type { Order, Reply } from "./task-runner.js";
import { tasks } from "./tasks.js";

parentPort!.on("message", async ({ id, task, input }: Order) => {
  const reply = (message: Reply): void => parentPort!.postMessage(message);
  try {
    reply({ id, result: await tasks[task](input as never, (progress) => reply({ id, progress })) });
  } catch (error) {
    reply({ id, error: messageOf(error), isInput: error instanceof InputError });
  }
});
