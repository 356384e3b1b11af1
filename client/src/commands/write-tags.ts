import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";
import { type Action, ADD_TAG, type Proposal } from "../../../server/src/protocol.js";
import { Requests } from "../../../server/src/protocol/messages.js";
import { edit } from "../edits.js";
import { counted, inert, mention, Refusal } from "../messages.js";
import type { Server } from "../server.js";

/** A reason to ask before writing, and perhaps something better to do. */
interface Objection {
  message: string;
  detail: string;
  remedy?: { title: string; run: () => Thenable<unknown> };
}

const WRITE_ANYWAY = "Write Anyway";
export const SPLIT = "Split Into Tokens";

/**
 * The one way in which the extension changes a corpus: as one undo step, on the version that the user saw, in an
 * editor that is still on screen, and only after asking where the result looks wrong. Returns how many tags were
 * written, or nothing if the user declined.
 */
export async function writeTags(
  server: Server,
  editor: vscode.TextEditor,
  action: Action,
  seenVersion = editor.document.version,
): Promise<number | undefined> {
  const { document } = editor;
  const proposal = await server.request(Requests.propose, { uri: document.uri.toString(), action });
  const check = (): void => {
    if (proposal.version !== seenVersion || document.version !== seenVersion)
      throw new Refusal("The file changed in the meantime, so nothing was written.");
    if (!vscode.window.visibleTextEditors.includes(editor))
      throw new Refusal("The file is no longer on screen, so nothing was written.");
  };
  check();
  for (const { message, detail, remedy } of objectionsTo(proposal, server, editor)) {
    const answers = [...(remedy ? [remedy.title] : []), WRITE_ANYWAY];
    const answer = await vscode.window.showWarningMessage(message, { modal: true, detail }, ...answers);
    if (remedy && answer === remedy.title) await remedy.run();
    if (answer !== WRITE_ANYWAY) return undefined;
    check();
  }
  if (proposal.edits.length === 0) return 0;
  if (!(await edit(editor, proposal.edits)))
    throw new Refusal("The file is read-only or has just changed, so nothing was written.");
  return proposal.tokens;
}

function* objectionsTo(
  { impossible, unsplit, newTag, edits }: Proposal,
  server: Server,
  editor: vscode.TextEditor,
): Generator<Objection> {
  if (unsplit > 0) {
    const ranges = edits.map(({ range }) => range);
    yield {
      message: `The text is not split into tokens on ${counted(unsplit, "line")}.`,
      detail: "Punctuation that clings to a word would be tagged as a part of it.",
      remedy: { title: SPLIT, run: () => splitProse(server, editor, ranges) },
    };
  }
  if (newTag) {
    const run = (): Thenable<unknown> =>
      vscode.commands.executeCommand(ADD_TAG, editor.document.uri.toString(), newTag.tag);
    yield {
      message: inert(`Is ${newTag.tag} in ${newTag.form} a new tag?`),
      detail:
        "The project has no such tag, so it is read as a part of the word, which would get a tag after it.",
      remedy: { title: "Add the Tag", run },
    };
  }
  if (impossible > 0) {
    yield {
      message: `These tags would make ${counted(impossible, "sentence")} impossible under the model.`,
      detail: "The sequence and label-valid losses suggest only tags that fit together.",
    };
  }
}

export async function splitProse(server: Server, editor: vscode.TextEditor, ranges: Range[]): Promise<void> {
  const { version } = editor.document;
  await writeTags(server, editor, { kind: "split", ranges });
  if (editor.document.version === version) mention("only prose without any tag can be split");
}
