// Training, adapting and opening a model, whether it has one layer or several.
import type { LayerName } from "../corpus/layers.js";
import type { Example } from "../corpus/sentence.js";
import type { Scheme } from "../corpus/spans.js";
import { statisticsOf } from "./classes/classes.js";
import type { Counts } from "./counts/counts.js";
import { LayeredModel } from "./layers/layered.js";
import { gatherTables } from "./layers/tables.js";
import { adaptLayers, trainLayers } from "./layers/train.js";
import type { Model, PackedData } from "./model.js";
import { Origins } from "./rename/origins.js";
import { RenamedModel } from "./rename/renamed.js";
import { Names } from "./rename/renaming.js";
import { adapt } from "./train/adapt.js";
import { train, type Training, type TrainOptions } from "./train/train.js";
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
  text?: readonly Counts[],
): TrainedData {
  if (base.renaming) {
    const { renaming, ...own } = base;
    const names = new Names(renaming);
    const origins = new Origins(names, (base.layered ?? base).counts);
    const tags = extraTags.map((tag) => names.inward(tag));
    // The tokens of one span may be taken for members of different types, which is no breach of the scheme.
    const kept = names.merges && base.scheme !== "none" ? base.scheme : undefined;
    const counts = lessons.map((each) => origins.ofLessons(each));
    return { ...adaptData(own, tags, counts, scheme ?? kept), renaming };
  }
  return base.layered ? adaptLayers(base, extraTags, lessons) : adapt(base, extraTags, lessons, scheme, text);
}

export function modelOf({ data: { renaming, ...data }, statistics, tables }: PackedData): Model {
  const model = data.layered
    ? new LayeredModel(data, statistics, tables)
    : new TrainedModel(data, statistics);
  return renaming ? new RenamedModel(model, renaming) : model;
}

/** The data with all that takes long to work out from it, so that another thread can open it at once. */
export function finished(data: TrainedData): PackedData {
  return {
    data,
    statistics: statisticsOf(data),
    tables: data.layered && gatherTables(data.layered),
  };
}
