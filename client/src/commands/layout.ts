import * as vscode from "vscode";
import { type FormatOptions, PROJECT_FILE, Requests } from "../../../server/src/protocol.js";
import { isCorpus } from "../editors.js";
import { Refusal, showingErrors } from "../messages.js";
import type { Server } from "../server.js";

interface LayoutItem extends vscode.QuickPickItem {
  options: FormatOptions;
  asks?: "factor" | "column";
}

const LAYOUTS: LayoutItem[] = [
  { label: "Recognise it", description: `from the text and ${PROJECT_FILE}`, options: {} },
  { label: "word/TAG", description: "inline", options: { separator: "/" } },
  { label: "word_TAG", description: "inline", options: { separator: "_" } },
  { label: "word|TAG", description: "inline", options: { separator: "|" } },
  {
    label: "word|lemma|TAG",
    description: "inline factors",
    options: { separator: "|" },
    asks: "factor",
  },
  { label: "A sentence a line", description: "even where a line has one word", options: { layout: "tok" } },
  { label: "CoNLL-U, UPOS", options: { layout: "conllu", column: "upos" } },
  { label: "CoNLL-U, XPOS", options: { layout: "conllu", column: "xpos" } },
  {
    label: "Columns",
    description: "a token a row, between tabs or spaces",
    options: { layout: "columns" },
    asks: "column",
  },
];

/** Sets how the active file is read, whatever its type, and offers to keep that for everyone on the corpus. */
export async function setLayout(server: Server, given?: FormatOptions): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (!document) throw new Refusal("Open a file first.");
  const layout = given ?? (await pickLayout());
  if (!layout) return;
  const uri = document.uri.toString();
  server.chooseLayout(uri, layout);
  if (!isCorpus(document)) await vscode.languages.setTextDocumentLanguage(document, "tok");
  if (given || Object.keys(layout).length === 0 || document.isUntitled) return;
  const question =
    "The layout holds until this window closes. Keep it for the command line and your colleagues too?";
  void vscode.window.showInformationMessage(question, `Save in ${PROJECT_FILE}`).then(async (answer) => {
    if (answer) await showingErrors(() => server.request(Requests.remember, { uri, layout }));
  });
}

/** A plain file that a tagsure.json names is a corpus file too. */
export async function adoptIfClaimed(server: Server, document: vscode.TextDocument): Promise<void> {
  if (document.uri.scheme !== "file" || !["plaintext", "xml", "tsv"].includes(document.languageId)) return;
  const claimed = await server.request(Requests.claims, { uris: [document.uri.toString()] });
  if (claimed.length > 0 && !document.isClosed)
    await vscode.languages.setTextDocumentLanguage(document, "tok");
}

async function pickLayout(): Promise<FormatOptions | undefined> {
  const item = await vscode.window.showQuickPick(LAYOUTS, { title: "How is this file laid out?" });
  if (!item?.asks) return item?.options;
  const formColumn = await askForPosition(`The ${item.asks} of the form`, 1);
  const column = formColumn && (await askForPosition(`The ${item.asks} of the tag`, formColumn + 1));
  return column ? { ...item.options, formColumn, column } : undefined;
}

async function askForPosition(title: string, value: number): Promise<number | undefined> {
  const validateInput = (text: string): string | undefined =>
    /^[1-9]\d?$/.test(text) ? undefined : "Give a number, counting from 1.";
  const text = await vscode.window.showInputBox({
    title,
    value: String(value),
    prompt: "Counting from 1",
    validateInput,
  });
  return text === undefined ? undefined : Number(text);
}
