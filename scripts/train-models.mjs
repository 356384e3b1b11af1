// Rebuilds bundled models: node scripts/train-models.mjs TREEBANK_FOLDER [NAME...], after npm run build.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const EWT = {
  file: "en_ewt-ud-train.conllu",
  credit:
    "Trained on UD_English-EWT by Silveira, Dozat, Manning, Schuster, Schneider and others " +
    "(Stanford University). Licence: CC BY-SA 4.0.",
};
const SEQUOIA = {
  file: "fr_sequoia-ud-train.conllu",
  credit:
    "Trained on UD_French-Sequoia by Candito, Seddah, Perrier and Guillaume. " +
    "Licence: LGPL-LR (Lesser General Public License For Linguistic Resources).",
};
const MODELS = {
  "en-upos": { ...EWT, options: ["--column", "upos"] },
  "en-xpos": { ...EWT, options: ["--column", "xpos"] },
  en: { ...EWT, options: ["--layers", "all"] },
  fr: { ...SEQUOIA, options: ["--layers", "all"] },
};

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const [folder, ...names] = process.argv.slice(2);
if (!folder || !names.every((name) => Object.hasOwn(MODELS, name))) {
  console.error(`usage: node scripts/train-models.mjs TREEBANK_FOLDER [${Object.keys(MODELS).join("|")}]...`);
  console.error(`The folder holds ${EWT.file} and ${SEQUOIA.file}.`);
  process.exit(2);
}

for (const name of names.length > 0 ? names : Object.keys(MODELS)) {
  const { file, credit, options } = MODELS[name];
  const output = ["--out", inProject(`models/${name}.tagsure`), "--credit", credit];
  const command = [inProject("dist/cli.js"), "train", join(folder, file), ...options, ...output];
  const { status } = spawnSync(process.execPath, command, { stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}
