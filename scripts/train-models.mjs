// Rebuilds the bundled models: node scripts/train-models.mjs TREEBANK_FOLDER, after npm run build.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const CREDIT =
  "Trained on UD_English-EWT by Silveira, Dozat, Manning, Schuster, Schneider and others " +
  "(Stanford University). Licence: CC BY-SA 4.0.";

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const [folder, ...extra] = process.argv.slice(2);
if (!folder || extra.length > 0) {
  console.error("usage: node scripts/train-models.mjs TREEBANK_FOLDER (which holds en_ewt-ud-train.conllu)");
  process.exit(2);
}

for (const column of ["upos", "xpos"]) {
  const options = ["--column", column, "--out", inProject(`models/en-${column}.tagsure`), "--credit", CREDIT];
  const command = [inProject("dist/cli.js"), "train", join(folder, "en_ewt-ud-train.conllu"), ...options];
  const { status } = spawnSync(process.execPath, command, { stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}
