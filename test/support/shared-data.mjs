import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Public corpora, which lie beside the checkout and may be absent. */
export const SHARED = fileURLToPath(new URL("../../../shared/data", import.meta.url));
export const treebank = (name) => join(SHARED, "treebanks", name);

/** Says why a run has skipped tests. */
export const missingDataReporter = {
  onTestRunEnd(files) {
    const skipped = files.flatMap((file) => [...file.children.allTests("skipped")]);
    if (skipped.length === 0 || existsSync(SHARED)) return;
    console.warn(`The tests on public corpora were SKIPPED, because there is no folder ${SHARED}.\n`);
  },
};
