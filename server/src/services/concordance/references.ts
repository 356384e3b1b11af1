import type { Location } from "vscode-languageserver";
import { InputError } from "../../errors.js";
import { type EditorFile, walk } from "./places.js";

/** Where a word stands, in any casing. A file that cannot be read is passed over, and named. */
export async function occurrencesOf(
  form: string,
  uris: readonly string[],
  fileFor: (uri: string) => EditorFile,
  signal: AbortSignal,
): Promise<{ locations: Location[]; faults: string[] }> {
  const folded = form.normalize().toLowerCase();
  const [locations, faults]: [Location[], string[]] = [[], []];
  for (const uri of uris) {
    try {
      await walk(fileFor(uri), (tokens, _, rangeOf) => {
        signal.throwIfAborted();
        for (const token of tokens)
          if (token.form.normalize().toLowerCase() === folded) locations.push({ uri, range: rangeOf(token) });
      });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      faults.push(error.message);
    }
  }
  return { locations, faults };
}
