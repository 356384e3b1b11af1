import type { Chunk } from "../analysis/chunk.js";
import { tagChunk, type TaggedChunk, type TagOptions } from "../analysis/tag-chunk.js";
import { gatherStatistics } from "../model/statistics.js";
import type { Evaluation } from "../tagger/scores.js";
import { Tagger } from "../tagger/tagger.js";
import { type EvaluateJob, evaluateModel, type Progress, trainModel } from "./jobs.js";
import { type Adaptation, learn } from "./lessons.js";
import { type PackedModel, unpackModel } from "./models.js";

let tagger: Tagger;

/** What a worker can be asked to do. Inputs and results are plain data. */
export const tasks = {
  async learn(adaptation: Adaptation): Promise<{ model: PackedModel; warnings: string[] }> {
    const { data, warnings } = await learn(adaptation);
    return { model: { data, statistics: gatherStatistics(data.counts) }, warnings };
  },

  train: trainModel,

  evaluate(job: EvaluateJob & { subject: PackedModel | number }, onProgress: Progress): Promise<Evaluation> {
    return evaluateModel(
      job,
      typeof job.subject === "number" ? job.subject : unpackModel(job.subject),
      onProgress,
    );
  },

  async report({ evaluation, title }: { evaluation: Evaluation; title: string }): Promise<string> {
    const { htmlReport } = await import("../report/html.js");
    return htmlReport(evaluation, title);
  },

  /** Sets the model for the `tag` tasks that follow. */
  useModel(model: PackedModel): void {
    tagger = new Tagger(unpackModel(model));
  },

  tag({ chunk, options }: { chunk: Chunk; options: TagOptions }): TaggedChunk {
    return tagChunk(tagger, chunk, options);
  },
};

export type Tasks = typeof tasks;
