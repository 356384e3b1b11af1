// Training, adapting and opening a model, whether it has one layer or several.
import type { LayerName } from "../corpus/layers.js";
import type { Example } from "../corpus/sentence.js";
import type { Scheme } from "../corpus/spans.js";
import type { Counts } from "./counts/counts.js";
import { gatherStatistics } from "./counts/statistics.js";
import { LayeredModel } from "./layers/layered.js";
import { gatherTables } from "./layers/tables.js";
import { adaptLayers, trainLayers } from "./layers/train.js";
import type { Model, PackedData } from "./model.js";
import { adapt, train, type Training, type TrainOptions } from "./train/train.js";
import { TrainedModel } from "./trained.js";
import type { TrainedData } from "./trained-data.js";

/** With `layers`, the examples have joint tags. */
export function trainData(
  examples: readonly Example[],
  options: TrainOptions & { layers?: readonly LayerName[] } = {},
): Training {
  return options.layers ? trainLayers(examples, options.layers, options) : train(examples, options);
}

export function adaptData(
  base: TrainedData,
  extraTags: readonly string[],
  lessons: readonly Counts[],
  scheme?: Scheme,
): TrainedData {
  return base.layered ? adaptLayers(base, extraTags, lessons) : adapt(base, extraTags, lessons, scheme);
}

export function modelOf({ data, statistics, tables }: PackedData): Model {
  return data.layered ? new LayeredModel(data, statistics, tables) : new TrainedModel(data, statistics);
}

/** The data with all that takes long to work out from it, so that another thread can open it at once. */
export function finished(data: TrainedData): PackedData {
  return {
    data,
    statistics: gatherStatistics(data.counts),
    tables: data.layered && gatherTables(data.layered),
  };
}
