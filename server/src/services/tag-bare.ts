// The quick way to tag sentences that have no tags, where the output needs nothing else.
import { readFileSync } from "node:fs";
import type { Batch } from "../corpus/batch.js";
import type { TakeLine } from "../corpus/read.js";
import type { Rewriter } from "../corpus/rewriter.js";
import type { Loss } from "../loss/losses.js";
import { CompiledTagger } from "../model/compiled.js";
import type { Model } from "../model/model.js";
import { TrainedModel } from "../model/trained.js";
import { installed } from "../platform/installation.js";
import type { ModelChoice } from "../tagger/models.js";

let code: WebAssembly.Module | undefined;
let latest: { model: Model; tagger?: CompiledTagger } | undefined;

/** A tagger that gives the tags of `decode`, where the model and the loss have one. */
export function compiledTagger({ model, copies }: ModelChoice, loss: Loss): CompiledTagger | undefined {
  if (!(model instanceof TrainedModel) || model.data.classes || copies || loss !== "sequence")
    return undefined;
  if (latest?.model !== model) {
    latest = { model };
    latest.tagger = compile(model);
  }
  return latest.tagger;
}

function compile(model: TrainedModel): CompiledTagger | undefined {
  const bytes = readFileSync(installed("dist", "engine.wasm"));
  try {
    return new CompiledTagger((code ??= new WebAssembly.Module(bytes)), model);
  } catch {
    // It needs SIMD, and reserves 10 GB of addresses, which a cluster's limit on virtual memory may refuse.
    return undefined;
  }
}

/** Tags the batch's bare lines straight from its text, if each line is a sentence whose tags would follow its words. */
export function bareLineTagger(
  tagger: CompiledTagger,
  { text, format }: Batch,
  rewriter: Rewriter,
): TakeLine | undefined {
  if (format.layout !== "tok" || format.suffixes === undefined || format.multiline) return undefined;
  return (start, end) => {
    const tagged = tagger.tagLine(text.slice(start, end), format.separator);
    if (tagged) rewriter.replace(start, end, tagged);
    return tagged !== undefined;
  };
}
