import type { Batch } from "../corpus/batch.js";
import { InputError } from "../errors.js";
import { gatherStatistics } from "../model/counts/statistics.js";
import type { Model, PackedModel } from "../model/model.js";
import { replaceFile } from "../platform/files.js";
import { type Adaptation, learn, projectModel } from "../project/learn.js";
import { unpackModel } from "../project/models.js";
import type { Project } from "../project/project.js";
import type { Source } from "../project/source.js";
import type { TrainResult } from "../protocol.js";
import type { Evaluation } from "../tagger/scores.js";
import { reviewFiles } from "./review.js";
import { tagStream } from "./tag.js";
import { tagBatch, type TaggedBatch, type TagOptions } from "./tag-batch.js";
import { type EvaluateJob, evaluateModel, type Progress, type TrainJob, trainModel } from "./train.js";

let current: Model;

/** What a worker can be asked to do. Inputs and results are plain data. */
export const tasks = {
  async learn(adaptation: Adaptation): Promise<{ model: PackedModel; warnings: string[] }> {
    const { data, warnings } = await learn(adaptation);
    return { model: { data, statistics: gatherStatistics(data.counts) }, warnings };
  },

  async train(job: TrainJob, onProgress: Progress): Promise<TrainResult & { warnings: string[] }> {
    const warnings: string[] = [];
    return { ...(await trainModel(job, onProgress, (warning) => warnings.push(warning))), warnings };
  },

  /** Scores the model that the command line would use, which has not learnt from open files; or cross-validates. */
  async evaluate(
    job: EvaluateJob & { subject: { project?: Project; fallback: string } | number },
    onProgress: Progress,
  ): Promise<Evaluation> {
    if (typeof job.subject === "number") return evaluateModel(job, job.subject, onProgress);
    const { project, fallback } = job.subject;
    const { model, learntFrom } = await projectModel(project, undefined, fallback);
    const lesson = job.sources.find(({ path }) => learntFrom.includes(path));
    if (lesson)
      throw new InputError(
        `The model learns from ${lesson.path}, so its scores would be too high. Cross-validate instead.`,
      );
    return evaluateModel(job, model, onProgress);
  },

  async export(job: {
    source: Source;
    model: PackedModel;
    options: TagOptions;
    out: string;
  }): Promise<{ warnings: string[] }> {
    const warnings: string[] = [];
    async function* pieces(): AsyncGenerator<string | Uint8Array> {
      const stream = tagStream(job.source, unpackModel(job.model), job.options, (warning) =>
        warnings.push(warning),
      );
      for await (const { bytes } of stream) yield bytes;
    }
    await replaceFile(job.out, pieces());
    return { warnings };
  },

  review: reviewFiles,

  async report({ evaluation, title }: { evaluation: Evaluation; title: string }): Promise<string> {
    const { htmlReport } = await import("./report/html.js");
    return htmlReport(evaluation, title);
  },

  /** Sets the model for the `tag` tasks that follow. */
  useModel(model: PackedModel): void {
    current = unpackModel(model);
  },

  tag({ batch, options }: { batch: Batch; options: TagOptions }): TaggedBatch {
    return tagBatch(current, batch, options);
  },
};

export type Tasks = typeof tasks;
