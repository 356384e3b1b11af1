import { basename, resolve } from "node:path";
import { tokenizeStream } from "../corpus/prose/outputs.js";
import { choiceIn, type LossChoice } from "../loss/losses.js";
import { inWorker } from "../platform/worker-thread.js";
import { checkDestination, writeWhole } from "../platform/write.js";
import { findTrainFiles, isExport } from "../project/project.js";
import { type Input, textOf, titleOf } from "../project/source.js";
import { type ProseOutput } from "../protocol.js";
import { evaluateFiles } from "../services/evaluate.js";
import { textReport } from "../services/report/text.js";
import { exportFiles, tagFiles } from "../services/tag.js";
import type { TagOptions } from "../services/tag-batch.js";
import { fitModel, trainModel } from "../services/train.js";
import type { ServiceApi } from "../services/worker-api.js";
import type { ModelChoice } from "../tagger/models.js";
import { type InputFlags, inputsOf, modelsFor, splitterFor } from "./inputs.js";
import { print, warn, withProgress } from "./output.js";

type Flags = InputFlags & { out?: string; json?: boolean };

export async function tag(files: string[], flags: Flags & TagOptions & { jobs: number }): Promise<void> {
  const { output, retag, jobs, out = "-" } = flags;
  const sources = inputsOf(files, flags);
  const modelFor = async (input: Input): Promise<ModelChoice> => (await modelsFor(input)).suggesting;
  const job = {
    sources,
    modelFor,
    optionsFor: ({ recipe }: Input) => ({ ...choiceIn(flags), costs: recipe.project?.costs, output, retag }),
    threads: jobs > 1 ? jobs : 0,
    warn,
  };
  if (out === "-") return print(tagFiles(job));
  await exportFiles(job, out, true);
  const { project } = sources[0].recipe;
  const isNewLesson = !sources.some(({ path }) => resolve(path) === resolve(out)) && !isExport(project, out);
  if (isNewLesson && (await findTrainFiles(project)).paths.includes(resolve(out))) {
    warn(
      `${out}: note: "train" in tagsure.json matches this file, so the model would learn its own suggestions; list it under "exports"`,
    );
  }
}

export async function train(files: string[], flags: Flags & { out: string; credit?: string }): Promise<void> {
  const job = { inputs: inputsOf(files, flags), credit: flags.credit, layers: flags.layers?.names };
  const { tokens, tags, layers, heldOutAccuracy, warnings, columns } = await withProgress(
    "Training",
    (progress) => trainModel(job, flags.out, (each) => fitModel(each, progress)),
  );
  warnings.forEach(warn);
  const names = layers?.filter((layer) => layer !== "tokens") ?? [];
  const accuracy =
    heldOutAccuracy === undefined ? "" : `; held-out accuracy ${(100 * heldOutAccuracy).toFixed(1)}%`;
  console.log(
    [
      `Wrote ${flags.out}: ${tokens.toLocaleString("en")} tokens, ${tags} tags${names.length > 0 ? ` in ${names.join(", ")}` : ""}${layers?.includes("tokens") ? ", and a tokeniser" : ""}${accuracy}`,
      ...columns,
    ].join("\n"),
  );
}

export async function evaluate(
  files: string[],
  flags: Flags & LossChoice & { folds?: number; html?: string },
): Promise<void> {
  const { folds, html } = flags;
  const inputs = inputsOf(files, flags);
  const sources = { paths: files, refusal: "the report would replace one of the files that it scores" };
  if (html !== undefined) checkDestination(html, sources);
  const evaluation = await withProgress("Evaluating", (progress) =>
    evaluateFiles({ inputs, ...choiceIn(flags), folds }, progress),
  );
  evaluation.warnings?.forEach(warn);
  if (html !== undefined) {
    await writeWhole(
      html,
      await inWorker((api: ServiceApi) => api.htmlReport(evaluation, titleOf(inputs))),
      sources,
    );
  }
  console.log(flags.json ? JSON.stringify(evaluation, undefined, 2) : textReport(evaluation));
}

export function tokenize(file: string | undefined, flags: Flags & { output: ProseOutput }): Promise<void> {
  const [input] = inputsOf([file ?? "-"], flags);
  const named = [flags.out, file].find((path) => path !== undefined && path !== "-");
  const lines = tokenizeStream(textOf(input), {
    learnt: splitterFor(input, flags),
    output: flags.output,
    name: named && basename(named),
  });
  const sources = {
    paths: [input.path],
    allowsInPlace: true,
    refusal: "the output would replace the file that it is made from",
  };
  return (flags.out ?? "-") === "-" ? print(lines) : writeWhole(flags.out!, lines, sources);
}
