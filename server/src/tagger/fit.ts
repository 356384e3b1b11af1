// Whether a file and a model belong together.
import { advice } from "../advice.js";
import type { Format } from "../corpus/format.js";
import { forEachSentence } from "../corpus/read.js";
import { SAMPLE_LENGTH } from "../corpus/sample.js";
import { cellOf, type Token } from "../corpus/sentence.js";
import type { Tagset } from "../corpus/tagset.js";

/** Says so where most of the written tags are of another tagset. A few tags that the model lacks are slips, or new. */
export function otherTagsetMessage(written: readonly string[], tagset: Tagset): string | undefined {
  const foreign = written.filter((tag) => !tagset.has(tag));
  if (foreign.length < 3 || foreign.length <= written.length / 2) return undefined;
  const tags = [...new Set(foreign)];
  if (tags.length < 5 && tags.filter((tag) => tagset.resembling(tag).length === 0).length < 2)
    return undefined;
  const some =
    tags
      .slice(0, 3)
      .map((tag) => tag.slice(0, 30))
      .join(", ") + (tags.length > 3 ? ", …" : "");
  return `the file's tags (${some}) do not fit the model; ${wayToFit()}`;
}

/** The first tag that the model lacks, if the start of the file is in another tagset. That one then stands for all. */
export function otherTagsetIn(
  text: string,
  format: Format,
  tagset: Tagset,
): { token: Token; message: string } | undefined {
  // Of several layers, only UPOS is closed.
  if (format.layers[0].kind && format.layers[0].kind !== "upos") return undefined;
  const written: string[] = [];
  let first: Token | undefined;
  const visit = (tokens: Token[]): void => {
    for (const token of tokens) {
      const { foreignTag, tag = foreignTag } = cellOf(token);
      if (tag !== undefined) written.push(tag);
      if (foreignTag !== undefined) first ??= token;
    }
  };
  forEachSentence(text.slice(0, SAMPLE_LENGTH), format, tagset, visit, () => {});
  const message = otherTagsetMessage(written, tagset);
  return message === undefined ? undefined : { token: first!, message };
}

/** A model doubts about one tag in a hundred of its own kind of text. */
export function otherTextMessage(written: number, doubted: number): string | undefined {
  if (doubted < 20 || doubted < written / 12) return undefined;
  const share = Math.round((100 * doubted) / written);
  return `the model doubts ${share}% of the tags, so it may be for another language or other guidelines; ${wayToFit()}`;
}

function wayToFit(): string {
  return advice({
    commandLine: "choose another --model or --column",
    editor: "select another model or column",
  });
}
