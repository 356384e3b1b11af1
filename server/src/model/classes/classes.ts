import type { Statistics } from "../counts/statistics.js";
import type { TrainedData } from "../trained-data.js";
import type { Describe } from "../weights/describe.js";

export type WordClasses = object;

export const withClasses: (describe: Describe, data: TrainedData, statistics: Statistics) => Describe = (
  describe,
) => describe;
