// The edits that give tags to tokens in many files, for an editor to apply as one.
import { basename } from "node:path";
import type { Range, TextEdit } from "vscode-languageserver";
import { isJoint, tagsOf } from "../../corpus/layers.js";
import { type Marking, markingIn } from "../../corpus/marking.js";
import { cellOf, type Token } from "../../corpus/sentence.js";
import { SpanNotation } from "../../corpus/span-notation.js";
import type { Tagset } from "../../corpus/tagset.js";
import { InputError } from "../../errors.js";
import type { CorpusEdit, KeyedTag, TokenKey } from "../../protocol/concordance.js";
import { passageAround, shownLineOf } from "../../tagger/evidence/passage.js";
import { sentenceKeys } from "./indexed-file.js";
import { type EditorFile, walk } from "./places.js";
import { type Retag, retagEdits, spanRetags } from "./retag.js";

/** Gathers the edits of several files, with an account of the written tags that they replace. */
export class CorpusEditor {
  private readonly files: CorpusEdit["files"] = [];
  private readonly replaced = new Map<string, CorpusEdit["replaced"][number]>();
  private tokens = 0;
  readonly notes: string[] = [];

  /** `allowed` holds the tags that may be written, where those are not each file's own. */
  constructor(private readonly allowed?: Tagset) {}

  /** `retagsOf` is asked about each sentence in turn. */
  async add(
    file: EditorFile,
    retagsOf: (tokens: Token[]) => Retag[],
    report?: Parameters<typeof walk>[2],
  ): Promise<void> {
    const edits: TextEdit[] = [];
    const checksum = await walk(
      file,
      (tokens, batch, rangeOf) => {
        const retags = retagsOf(tokens).filter(([, cell, tag]) => tag !== (cell.tag ?? cell.foreignTag));
        for (const edit of retagEdits(tokens, retags, batch, this.allowed ?? file.tagset))
          edits.push({ range: rangeOf(edit), newText: edit.text });
        this.tokens += new Set(retags.map(([token]) => token)).size;
        for (const retag of retags) this.count(retag, tokens);
      },
      report,
    );
    if (edits.length > 0) this.files.push({ uri: file.uri, checksum, edits });
  }

  result(): CorpusEdit {
    const replaced = [...this.replaced.values()].sort((a, b) => b.count - a.count);
    return { files: this.files, tokens: this.tokens, replaced, notes: this.notes };
  }

  private count([token, cell, to]: Retag, tokens: Token[]): void {
    const from = cell.tag ?? cell.foreignTag;
    if (from === undefined) return;
    const key = `${from}\t${to}`;
    if (!this.replaced.has(key)) {
      const example = shownLineOf(passageAround((at) => tokens[at], tokens.indexOf(token)));
      this.replaced.set(key, { from, to, count: 0, example });
    }
    this.replaced.get(key)!.count++;
  }
}

/** It is all or nothing: a token that is no longer there is an error. */
export async function retagTokens(
  tags: readonly KeyedTag[],
  isFilling: boolean,
  fileFor: (uri: string) => EditorFile,
): Promise<CorpusEdit> {
  const byFile = new Map<string, Map<string, KeyedTag[]>>();
  for (const each of tags) {
    const bySentence = byFile.get(each.uri) ?? new Map<string, KeyedTag[]>();
    const key = `${each.sentence} ${each.copy}`;
    if (!bySentence.get(key)?.push(each)) bySentence.set(key, [each]);
    byFile.set(each.uri, bySentence);
  }
  const editor = new CorpusEditor();
  for (const [uri, bySentence] of byFile) {
    const [file, keyOf] = [fileFor(uri), sentenceKeys()];
    await editor.add(file, (tokens) => {
      const { sentence, copy } = keyOf(tokens.map(({ form }) => form));
      const own = bySentence.get(`${sentence} ${copy}`) ?? [];
      bySentence.delete(`${sentence} ${copy}`);
      const marked = own.filter(({ tag }) => markingIn(tag));
      const markings = marked.map(({ token, tag }): [number, Marking] => [token, markingIn(tag)!]);
      return own
        .flatMap(({ token, tag }) => (markingIn(tag) ? [] : retagsOf(tokens[token], tag)))
        .concat(
          marked.length > 0
            ? spanRetags(tokens, markings, new SpanNotation(file.tagset.tags, marked[0].scheme!), isFilling)
            : [],
        )
        .filter(([, cell]) => !isFilling || (cell.tag ?? cell.foreignTag) === undefined);
    });
    if (bySentence.size > 0) throw gone(file, "nothing was written");
  }
  return editor.result();
}

export async function locate(file: EditorFile, key: TokenKey): Promise<Range> {
  const keyOf = sentenceKeys();
  let range: Range | undefined;
  await walk(file, (tokens, _, rangeOf) => {
    const { sentence, copy } = keyOf(tokens.map(({ form }) => form));
    if (sentence === key.sentence && copy === key.copy) range = rangeOf(tokens[key.token]);
  });
  if (!range) throw gone(file, "it cannot be shown");
  return range;
}

function retagsOf(token: Token, tag: string): Retag[] {
  if (!isJoint(tag)) return [[token, cellOf(token), tag]];
  const tags = tagsOf(tag);
  return token.cells.flatMap((cell): Retag[] => {
    const own = cell.isContext ? undefined : tags[cell.layer!];
    return own === undefined ? [] : [[token, cell, own]];
  });
}

function gone({ source }: EditorFile, outcome: string): InputError {
  return new InputError(
    `A sentence of ${basename(source.path)} has changed since it was listed, so ${outcome}.`,
  );
}
