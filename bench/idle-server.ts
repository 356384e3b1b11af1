import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "../test/support/lsp.mjs";
import { ewt, printTable, scratch } from "./measure.js";

const FILES = 2000;
const FILES_PER_FOLDER = 50;
const SETTLING_MS = 15_000;
const IDLE_MS = 60_000;

/** What the server costs while nothing happens. Its client watches no file and names no folder. It reads Linux's /proc. */
export async function idleServer(treebanks: string): Promise<void> {
  const lines = ewt(treebanks, "train").map(
    (rows) => `${rows.map((row) => `${row[1].replaceAll("/", "\\/")}/${row[3]}`).join(" ")}\n`,
  );
  const pathOf = (file: number): string =>
    join(scratch, "idle", String(Math.floor(file / FILES_PER_FOLDER)), `${file}.tok`);
  for (let file = 0; file < FILES; file++) {
    mkdirSync(dirname(pathOf(file)), { recursive: true });
    writeFileSync(pathOf(file), lines[file]);
  }
  writeFileSync(join(scratch, "idle", "tagsure.json"), '{"model": "en-upos", "train": ["**/*.tok"]}');

  const rows = [];
  for (const open of [1, 20]) {
    const server = await startServer();
    const file = server.open(join(scratch, "idle", "open.tok"), `They are zorblat${open} .\n`);
    for (let other = 1; other < open; other++) server.open(pathOf(other), lines[other]);
    await file.hints();
    await sleep(SETTLING_MS);
    const before = cpuMs(server.child.pid!);
    await sleep(IDLE_MS);
    const share = (cpuMs(server.child.pid!) - before) / IDLE_MS;
    const noticing = async (tag: string): Promise<number> => {
      const start = performance.now();
      writeFileSync(
        join(dirname(pathOf(0)), `new-${open}.tok`),
        `It was zorblat${open}/${tag} .\n`.repeat(9),
      );
      while (!(await file.labels()).includes(`/${tag}`)) {
        if (performance.now() - start > IDLE_MS) throw new Error("the change was not noticed");
        await sleep(50);
      }
      return (performance.now() - start) / 1000;
    };
    rows.push([open, 100 * share, await noticing("INTJ"), await noticing("SYM")]);
    await server.stop();
  }
  printTable(
    [`Open, of ${FILES} train files`, "Idle CPU (%)", "New file to hints (s)", "Changed file (s)"],
    rows,
  );
}

/** User and system time of all threads, which the kernel gives in hundredths of a second. */
function cpuMs(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)!.split(" ");
  return 10 * (Number(fields[11]) + Number(fields[12]));
}
