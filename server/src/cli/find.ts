import { statSync } from "node:fs";
import { matcherFor } from "../corpus/query/match.js";
import { parseQuery } from "../corpus/query/parse.js";
import { InputError } from "../errors.js";
import { choiceIn, type LossChoice } from "../loss/losses.js";
import { stampOf } from "../platform/files.js";
import { checkDestination, writeWhole } from "../platform/write.js";
import type { Input } from "../project/source.js";
import { DEFAULT_SETTINGS } from "../protocol.js";
import { findIn, type FindJob, type Hit, retagIn, slipIn } from "../services/concordance/find.js";
import { taggingFor } from "../tagger/findings.js";
import { type InputFlags, inputsOf, modelsFor } from "./inputs.js";
import { print, warn } from "./output.js";

type Flags = InputFlags & LossChoice & { json?: boolean; set?: string; write?: boolean };

/** Nothing is written until every file has been read, and every change has been found sound. */
export async function find(text: string, files: string[], flags: Flags): Promise<void> {
  const { json, set, write } = flags;
  if (write && set === undefined) throw new InputError("--write needs --set, with the tag to write");
  const query = parseQuery(text);
  const matcher = matcherFor(query);
  const inputs = write ? distinctFiles(inputsOf(files, flags)) : inputsOf(files, flags);
  const jobFor = async (input: Input): Promise<FindJob> => ({
    matcher,
    set,
    tagging: taggingFor(
      await modelsFor(input),
      { ...DEFAULT_SETTINGS, ...choiceIn(flags) },
      input.recipe.project?.costs,
    ),
  });
  const changed = new Map<Input, string>();
  let count = 0;
  let slip: string | undefined;

  await print(
    (async function* () {
      for (const input of inputs) {
        const [stamp, job] = [stampOf(input.path), await jobFor(input)];
        slip ??= slipIn(query, job.tagging.tagset);
        for await (const { hits } of set === undefined ? findIn(input, job) : retagIn(input, job)) {
          if (hits.length > 0) changed.set(input, stamp);
          yield hits
            .map((hit) =>
              json ? (count++ ? ",\n" : "[\n") + JSON.stringify(hit) : (count++, lineOf(hit, set)),
            )
            .join("");
        }
      }
      if (json) yield count > 0 ? "\n]\n" : "[]\n";
    })(),
  );
  if (count === 0 && slip) warn(`note: ${slip}`);
  if (!write) return;

  const checkUnchanged = (input: Input): void => {
    if (stampOf(input.path) !== changed.get(input))
      throw new InputError(`${input.path}: it changed during the search, so it is not written`);
  };
  for (const input of changed.keys()) {
    checkDestination(input.path);
    checkUnchanged(input);
  }
  // A project's model is made when its turn comes, which must be before any of its files has changed.
  const projectOf = ({ recipe }: Input): string => recipe.project?.path ?? "";
  for (const input of [...changed.keys()].sort((a, b) => projectOf(a).localeCompare(projectOf(b)))) {
    const job = await jobFor(input);
    await writeWhole(
      input.path,
      (async function* () {
        for await (const { content } of retagIn(input, job)) yield content;
        checkUnchanged(input);
      })(),
    );
  }
}

/** A file that is named twice, perhaps through a link, is changed once. */
function distinctFiles(inputs: Input[]): Input[] {
  const seen = new Set<string>();
  return inputs.filter(({ path }) => {
    if (path === "-" || !statSync(path).isFile())
      throw new InputError(`${path}: --write needs a file to change`);
    const { dev, ino } = statSync(path, { bigint: true });
    return !seen.has(`${dev} ${ino}`) && seen.add(`${dev} ${ino}`);
  });
}

function lineOf({ file, line, form, tag, confirmed, before, after }: Hit, set: string | undefined): string {
  const state = `${tag ?? "_"} (${confirmed ? "confirmed" : "suggested"})${set === undefined ? "" : ` → ${set}`}`;
  return `${file}:${line}: ${state}: ${`${before} «${form}» ${after}`.trim()}\n`;
}
