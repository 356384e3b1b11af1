import { basename } from "node:path";
import { FileCheck, type Suspect } from "../services/check.js";
import type { Batch } from "../corpus/batch.js";
import { tokenizeStream } from "../corpus/prose/to-tok.js";
import { keepsLayout, type TagOptions } from "../services/tag-batch.js";
import { taggingFor } from "../tagger/findings.js";
import { InputError } from "../errors.js";
import { batchesOf, linesOf, nameOf } from "../project/source.js";
import { codecFor } from "../platform/encoding.js";
import { isSameFile, replaceFile } from "../platform/files.js";
import { evaluateModel, trainModel } from "../services/train.js";
import type { ReadOptions } from "../project/schema.js";
import { tagStream } from "../services/tag.js";
import { TaskRunner } from "../platform/worker-thread.js";
import { DEFAULT_SETTINGS, type Settings } from "../protocol.js";
import { textReport } from "../services/report/text.js";
import { inputsOf, modelFor } from "./inputs.js";
import { checkDestination, emit, warn, withProgress } from "./output.js";

type Flags = ReadOptions & { model?: string; out?: string; json?: boolean };

export function tag(files: string[], flags: Flags & TagOptions & { jobs: number }): Promise<void> {
  async function* tagged(): AsyncGenerator<string | Uint8Array> {
    const numbering = { sentences: 0 };
    let gap: string | Uint8Array = "";
    for (const input of inputsOf(files, flags)) {
      const { model } = await modelFor(input, flags.model);
      let last: Batch | undefined;
      if (gap.length > 0) yield gap;
      for await (const { batch, bytes } of tagStream(input, model, flags, warn, numbering)) {
        last = batch;
        yield bytes;
      }
      gap =
        last && keepsLayout(flags.output, last.format)
          ? codecFor(input.options.encoding).encode(sentenceBreak(last))
          : "";
    }
  }
  return emit(tagged(), flags.out);
}

/** What must follow a file so that its last sentence does not run into the next file's first. */
function sentenceBreak({ text, format }: Batch): string {
  const ending = text.slice(text.trimEnd().length).match(/\r\n|[\r\n]/g) ?? [];
  return (ending[0] ?? "\n").repeat(Math.max(0, (format.multiline ? 2 : 1) - ending.length));
}

export async function train(files: string[], flags: Flags & { out: string; credit?: string }): Promise<void> {
  const sources = inputsOf(files, flags);
  checkDestination(flags.out);
  const warnings: string[] = [];
  const job = { sources, out: flags.out, credit: flags.credit, tags: sources[0].project?.tags };
  const { tokens, tags, heldOutAccuracy } = await withProgress("Training", (progress) =>
    trainModel(job, progress, (warning) => warnings.push(warning)),
  );
  warnings.forEach(warn);
  const accuracy =
    heldOutAccuracy === undefined ? "" : `; held-out accuracy ${(100 * heldOutAccuracy).toFixed(1)}%`;
  console.log(`Wrote ${flags.out}: ${tokens.toLocaleString("en")} tokens, ${tags} tags${accuracy}`);
}

export async function evaluate(
  files: string[],
  flags: Flags & Pick<Settings, "loss" | "lambda"> & { folds?: number; html?: string },
): Promise<void> {
  const sources = inputsOf(files, flags);
  if (flags.html !== undefined) checkDestination(flags.html);
  if (sources.some(({ path }) => flags.html !== undefined && isSameFile(path, flags.html))) {
    throw new InputError(`${flags.html}: the report would replace one of the files that it scores`);
  }
  if (!flags.folds && sources.some(({ project }) => project?.path !== sources[0].project?.path)) {
    throw new InputError("the files belong to different tagsure.json projects; evaluate each project apart");
  }
  for (const source of flags.folds ? [] : sources) {
    const { isLesson } = await modelFor(source, flags.model);
    if (isLesson)
      warn(`${source.path}: the model learns from this file, so its scores are too high; use --folds`);
  }
  const subject = flags.folds ?? (await modelFor(sources[0], flags.model)).model;
  const job = { sources, loss: flags.loss, lambda: flags.lambda, tags: sources[0].project?.tags };
  const evaluation = await withProgress("Evaluating", (progress) => evaluateModel(job, subject, progress));
  if (flags.html !== undefined) {
    const runner = new TaskRunner();
    const title = sources.map((source) => basename(nameOf(source))).join(", ");
    await replaceFile(
      flags.html,
      await runner.run("report", { evaluation, title }).finally(() => runner.stop()),
    );
  }
  console.log(flags.json ? JSON.stringify(evaluation, undefined, 2) : textReport(evaluation));
}

export async function check(files: string[], flags: Flags & { threshold: number }): Promise<void> {
  const suspects: Suspect[] = [];
  for (const input of inputsOf(files, flags)) {
    const { model, isLesson } = await modelFor(input, flags.model);
    const tagging = taggingFor(
      model,
      { ...DEFAULT_SETTINGS, threshold: 0, auditThreshold: flags.threshold },
      isLesson,
    );
    const file = new FileCheck(tagging);
    for await (const batch of batchesOf(input, tagging.tagset)) file.add(batch);
    const { found, note } = file.finish();
    if (note !== undefined) warn(note);
    for (const suspect of found) suspects.push(suspect);
  }
  suspects.sort((a, b) => a.posterior - b.posterior);
  process.exitCode = suspects.length > 0 ? 1 : 0;
  const lines = flags.json
    ? [JSON.stringify(suspects, (key, value: unknown) => (key === "message" ? undefined : value), 2)]
    : suspects.map(
        ({ file, line, form, code, message }) =>
          `${file}:${line}: ${code}: ${JSON.stringify(form)}: ${message}`,
      );
  process.stdout.write(lines.map((line) => `${line}\n`).join(""));
}

export function tokenize(file: string | undefined, flags: Flags): Promise<void> {
  const [input] = inputsOf([file ?? "-"], flags);
  const pieces = async function* (): AsyncGenerator<string> {
    for await (const { text } of linesOf(input)) yield text;
  };
  return emit(tokenizeStream(pieces()), flags.out);
}
