import { spawn } from "node:child_process";
import { pathToFileURL } from "node:url";
import {
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";

export const at = (line, character = 0) => ({ line, character });
export const span = (start, end = start) => ({ start, end });

/** A conversation with the built server over its standard input and output. */
export async function startServer({
  capabilities = {},
  options,
  folders = [],
  configuration,
  nodeArguments = [],
  before = () => {},
} = {}) {
  const child = spawn(process.execPath, [...nodeArguments, "dist/cli.js", "lsp", "--stdio"], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  /** What the server has sent, by method. */
  const received = {};
  const note = (method, params) => void (received[method] ??= []).push(params);
  const published = new Map();
  connection.onNotification((method, params) =>
    method === "textDocument/publishDiagnostics" ? published.set(params.uri, params) : note(method, params),
  );
  connection.onRequest((method, params) => {
    note(method, params);
    return method === "workspace/configuration"
      ? [configuration]
      : method === "workspace/applyEdit"
        ? { applied: true }
        : null;
  });
  connection.listen();
  await before(connection);
  const workspaceFolders = folders.map((path) => ({ name: path, uri: pathToFileURL(path).href }));
  const initialized = await connection.sendRequest("initialize", {
    processId: process.pid,
    rootUri: null,
    workspaceFolders,
    capabilities,
    initializationOptions: options,
  });
  await connection.sendNotification("initialized", {});

  /** Opens a document. With `mirror`, its `text` follows the edits. */
  function open(pathOrUri, text, { mirror = true } = {}) {
    const uri = pathOrUri.startsWith("untitled:") ? pathOrUri : pathToFileURL(pathOrUri).href;
    const copy = TextDocument.create(uri, "tok", 1, mirror ? text : "");
    const textDocument = { uri };
    let version = 1;
    void connection.sendNotification("textDocument/didOpen", {
      textDocument: { uri, languageId: "tok", version, text },
    });
    const hints = (range = span(at(0), at(copy.lineCount)), ...cancel) =>
      connection.sendRequest("textDocument/inlayHint", { textDocument, range }, ...cancel);
    return {
      uri,
      copy,
      hints,
      labels: async () => (await hints()).map(({ label }) => label).join(" "),
      ask: (method, params) => connection.sendRequest(method, { textDocument, uri, ...params }),
      /** The diagnostics, once they are for the newest version. */
      diagnostics: () =>
        published.get(uri)?.version === version ? published.get(uri).diagnostics : undefined,
      status: () =>
        received["tagsure/status"]?.findLast((status) => status.uri === uri && status.version === version),
      edit(range, text) {
        if (mirror) TextDocument.update(copy, [{ range, text }], 0);
        const params = { textDocument: { uri, version: ++version }, contentChanges: [{ range, text }] };
        void connection.sendNotification("textDocument/didChange", params);
      },
      close: () => connection.sendNotification("textDocument/didClose", { textDocument }),
    };
  }

  return {
    child,
    connection,
    initialized,
    received,
    published,
    open,
    messages: () => (received["window/showMessage"] ?? []).map(({ message }) => message),
    /** The notices in force, as the extension gets them. */
    notices: () => (received["tagsure/notices"]?.at(-1).notices ?? []).map(({ message }) => message),
    configure: (tagsure) =>
      connection.sendNotification("workspace/didChangeConfiguration", { settings: { tagsure } }),
    /** Returns the exit code. */
    async stop() {
      const exited = new Promise((resolve) => child.once("exit", resolve));
      await connection.sendRequest("shutdown");
      await connection.sendNotification("exit");
      return exited.finally(() => connection.dispose());
    },
  };
}
