import {
  type CancellationToken,
  type ClientCapabilities,
  type Connection,
  LSPErrorCodes,
  MessageType,
  type NotificationType,
  type RequestType,
  ResponseError,
  ShowMessageNotification,
  type TextEdit,
  type WorkspaceEdit,
} from "vscode-languageserver";
import type { Analysis, Work } from "../document/analysis.js";
import { InputError } from "../errors.js";
import { inSlices } from "../platform/slices.js";
import type { OpenFile } from "../project/open-file.js";
import { Workspace } from "../project/workspace.js";
import { type Notice, Notifications } from "../protocol.js";
import { Publisher } from "./publisher.js";

/** A request that someone is waiting for gets longer slices than background work. */
const REQUEST_SLICE_MS = 8;

/** What the handlers of one connection share. */
export class Session {
  readonly files = new Map<string, OpenFile>();
  readonly publisher: Publisher = new Publisher(this);
  readonly workspace = new Workspace({
    changed: (files) => this.publisher.redraw(files),
    notice: (notice) => this.tell(notice),
  });
  capabilities: ClientCapabilities = {};
  /** Whether the client is our own extension, which shows ways out as buttons. */
  isExtension = false;
  hasCommandLinks = true;
  /** Settles when the client's settings have arrived. */
  configured: Promise<unknown> = Promise.resolve();

  constructor(readonly connection: Connection) {}

  /** The analysis of an open file, once its first model is there. */
  async analysisOf(uri: string): Promise<Analysis | undefined> {
    await this.configured;
    const file = this.files.get(uri);
    if (file) await this.workspace.modelOf(file)?.ready;
    return this.files.get(uri)?.analysis;
  }

  /** Runs work on a file, and starts it again whenever the text or the model changes under it. */
  async run<T>(
    uri: string,
    cancel: CancellationToken,
    work: (analysis: Analysis) => Work<T>,
  ): Promise<T | undefined> {
    for (let analysis = await this.analysisOf(uri); analysis; analysis = await this.analysisOf(uri)) {
      const { document } = analysis;
      const { revision } = document;
      const isStale = (): boolean =>
        cancel.isCancellationRequested ||
        document.revision !== revision ||
        this.files.get(uri)?.analysis !== analysis;
      const done = await inSlices(work(analysis), isStale, REQUEST_SLICE_MS);
      if (done) return done.value;
      if (cancel.isCancellationRequested) throw cancelled();
    }
    return undefined;
  }

  /** Handles one of our own requests. An input error reaches the client as its message alone. */
  onRequest<Params, Result>(
    type: RequestType<Params, Result, void>,
    handler: (params: Params, cancel: CancellationToken) => Result | Promise<Result>,
  ): void {
    this.connection.onRequest(type.method, async (params: Params, cancel: CancellationToken) => {
      try {
        return await handler(params, cancel);
      } catch (error) {
        if (cancel.isCancellationRequested) throw cancelled();
        throw error instanceof InputError
          ? new ResponseError(LSPErrorCodes.RequestFailed, error.message)
          : error;
      }
    });
  }

  notify<Params>(type: NotificationType<Params>, params: Params): void {
    if (this.isExtension) void this.connection.sendNotification(type.method, params);
  }

  tell(notice: Notice): void {
    if (this.isExtension) return this.notify(Notifications.notice, notice);
    const hint = notice.remedy === "model" ? " Set tagsure.model to choose another." : "";
    const message = `Tagsure: ${notice.message}${hint}`;
    void this.connection.sendNotification(ShowMessageNotification.type, {
      type: MessageType.Warning,
      message,
    });
  }

  /** The edits, tied to the version that they were made for if the client can check that. */
  workspaceEdit({ uri, version }: { uri: string; version: number }, edits: TextEdit[]): WorkspaceEdit {
    return this.capabilities.workspace?.workspaceEdit?.documentChanges
      ? { documentChanges: [{ textDocument: { uri, version }, edits }] }
      : { changes: { [uri]: edits } };
  }
}

function cancelled(): ResponseError {
  return new ResponseError(LSPErrorCodes.RequestCancelled, "cancelled");
}
