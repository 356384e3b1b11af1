import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { onTestFinished } from "vitest";
import { workspace } from "./cli.js";
import { startServer } from "./lsp.mjs";

/** One folder under both fronts: the command line, and a server that takes its client for the extension. */
export async function project(files, options = {}, capabilities = {}) {
  const cli = workspace(files);
  const server = await startServer({
    capabilities,
    folders: [cli.folder],
    options: { isExtension: true, ...options },
  });
  onTestFinished(() => server.stop());
  const pathOf = (name) => join(cli.folder, name);
  const uriOf = (name) => pathToFileURL(pathOf(name)).href;
  const ask = (request, params, ...cancel) =>
    server.connection.sendRequest(`tagsure/${request}`, params, ...cancel);
  return {
    cli,
    server,
    pathOf,
    uriOf,
    ask,
    /** Opens a file as an editor would, without its byte-order mark. */
    open: (name, text = cli.read(name).replace(/^\uFEFF/, "")) => server.open(pathOf(name), text),
    /** The suspect tags that the Review view lists, each as `file:line`. */
    async suspects(...names) {
      const { groups } = await ask("review", { uris: names.map(uriOf) });
      return groups
        .flatMap(({ items }) => items.filter(({ isSuspect }) => isSuspect))
        .map(({ uri, range }) => `${uri.slice(uriOf("").length + 1)}:${range.start.line + 1}`)
        .sort();
    },
  };
}
