import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { at, span, startServer } from "../test/support/lsp.mjs";
import { asConllu, type Treebank } from "./layers.data.js";
import { scratch, seeded } from "./measure.js";

const EDITS = 150;
const SCREEN_LINES = 50;

/** The sorted milliseconds from confirming a cell of a bare treebank to the screen's new hints. */
export async function editTimes(treebank: Treebank, model: string): Promise<number[]> {
  const text = asConllu(
    treebank.map((rows) => rows.map((row) => row.map((cell, column) => (column < 2 ? cell : "_")))),
  );
  const lines = text.split("\n").length;
  const server = await startServer({ options: { isExtension: true } });
  await server.configure({ model });
  const file = server.open(join(scratch, "bench.conllu"), text, { mirror: false });
  const random = seeded(7);
  const times = [];
  for (let turn = 0; turn < EDITS; turn++) {
    const top = Math.floor(random() * (lines - SCREEN_LINES));
    const view = span(at(top), at(top + SCREEN_LINES));
    // Long enough for learning to start, so that edits land in the middle of it.
    await sleep(300 * random());
    const hints = await file.hints(view);
    const { textEdits } = hints[Math.floor(random() * hints.length)];
    const before = performance.now();
    for (const { range, newText } of textEdits.toReversed()) file.edit(range, newText);
    await file.hints(view);
    times.push(performance.now() - before);
  }
  await server.stop();
  return times.sort((a, b) => a - b);
}
