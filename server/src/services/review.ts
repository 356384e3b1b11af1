import { dirname } from "node:path";
import { InputError } from "../errors.js";
import type { PackedModel } from "../model/model.js";
import { projectModel } from "../project/learn.js";
import { unpackModel } from "../project/models.js";
import { OpenFile } from "../project/open-file.js";
import { projectAround } from "../project/project.js";
import { linesOf, type Source } from "../project/source.js";
import type { ReviewList, Settings } from "../protocol.js";
import { taggingFor } from "../tagger/findings.js";
import { Review } from "./review-list.js";

/** Files that are judged by one model. */
export interface ReviewBatch {
  /** The editor's adapted model, or the path of `tagsure.model` where none of the files is open. */
  model: { packed: PackedModel; learntFrom: Set<string> } | string;
  files: { uri: string; source: Source }[];
}

/** The uncertain and suspect tokens of files, open or not. A file that cannot be read is skipped, with its cause. */
export async function reviewFiles({
  batches,
  settings,
}: {
  batches: ReviewBatch[];
  settings: Settings;
}): Promise<ReviewList> {
  const review = new Review();
  const skipped: string[] = [];
  const orSkip = (action: () => Promise<void>): Promise<void> =>
    action().catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      skipped.push(error.message);
    });

  for (const { model: given, files } of batches) {
    await orSkip(async () => {
      const { model, learntFrom } =
        typeof given === "string"
          ? await projectModel(projectAround(dirname(files[0].source.path)), undefined, given)
          : { model: unpackModel(given.packed), learntFrom: [...given.learntFrom] };
      for (const { uri, source } of files) {
        await orSkip(async () => {
          const parts: string[] = [];
          for await (const { text } of linesOf(source)) parts.push(text);
          // An editor leaves the byte-order mark out of its positions.
          const file = new OpenFile(uri, 0, parts.join("").replace(/^\uFEFF/, ""));
          const tagging = taggingFor(
            model,
            settings,
            learntFrom.includes(uri) || learntFrom.includes(source.path),
          );
          file.chosenLayout = source.options;
          file.useTagset(tagging.tagset);
          file.useTagging(tagging);
          file.recogniseLayout();
          if (!file.analysis) throw new InputError(`${source.path}: ${file.layoutFault}`);
          review.include(file.analysis);
        });
      }
    });
  }
  return { ...review.result(), skipped };
}
