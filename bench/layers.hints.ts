import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { at, span, startServer } from "../test/support/lsp.mjs";
import { asConllu, type Treebank } from "./layers.data.js";
import { scratch, seeded } from "./measure.js";

const EDITS = 150;
const SCREEN_LINES = 50;

/**
 * For each model, the sorted milliseconds from confirming a cell of a bare treebank to the screen's new hints. The
 * servers take turns, so that other work on the machine slows them alike.
 */
export async function editTimes(treebank: Treebank, models: string[]): Promise<number[][]> {
  const text = asConllu(
    treebank.map((rows) => rows.map((row) => row.map((cell, column) => (column < 2 ? cell : "_")))),
  );
  const lines = text.split("\n").length;
  const sessions = [];
  for (const model of models) {
    const server = await startServer({ options: { isExtension: true } });
    await server.configure({ model });
    const file = server.open(join(scratch, "bench.conllu"), text, { mirror: false });
    sessions.push({ server, file, times: [] as number[] });
  }
  const random = seeded(7);
  for (let turn = 0; turn < EDITS; turn++) {
    const [top, place, pause] = [Math.floor(random() * (lines - SCREEN_LINES)), random(), 300 * random()];
    const view = span(at(top), at(top + SCREEN_LINES));
    for (const { file, times } of sessions) {
      // Long enough for learning to start, so that edits land in the middle of it.
      await sleep(pause);
      const hints = await file.hints(view);
      const { textEdits } = hints[Math.floor(place * hints.length)];
      const before = performance.now();
      for (const { range, newText } of textEdits.toReversed()) file.edit(range, newText);
      await file.hints(view);
      times.push(performance.now() - before);
    }
  }
  for (const { server } of sessions) await server.stop();
  return sessions.map(({ times }) => times.sort((a, b) => a - b));
}
