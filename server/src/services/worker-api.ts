import type { Progress } from "../platform/worker-thread.js";
import type { Evaluation } from "../tagger/scores.js";
import { type EvaluateJob, evaluateFiles } from "./evaluate.js";
import { reviewFiles } from "./review.js";
import { fitModel, type TrainJob } from "./train.js";

export interface ServiceApi {
  fitModel(job: TrainJob): ReturnType<typeof fitModel>;
  evaluateFiles(job: EvaluateJob): Promise<Evaluation>;
  reviewFiles: typeof reviewFiles;
  /** Only the worker's bundle has the libraries that draw. */
  htmlReport(evaluation: Evaluation, title: string): Promise<string>;
}

/** The services that take long, as a worker offers them. */
export function serviceApi(onProgress: Progress): ServiceApi {
  return {
    fitModel: (job) => fitModel(job, onProgress),
    evaluateFiles: (job) => evaluateFiles(job, onProgress),
    reviewFiles,
    htmlReport: async (evaluation, title) => (await import("./report/html.js")).htmlReport(evaluation, title),
  };
}
