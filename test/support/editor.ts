import { TextDocument } from "vscode-languageserver-textdocument";
import { listing, misfitOf, sweep } from "../../server/src/features/diagnostics.js";
import { inlayHints } from "../../server/src/features/hints.js";
import { propose } from "../../server/src/features/proposals.js";
import { quickFixes } from "../../server/src/features/quick-fixes.js";
import { taggingFor } from "../../server/src/tagger/findings.js";
import { modelsOf } from "../../server/src/tagger/models.js";
import { modelPath, readModel } from "../../server/src/project/models.js";
import { OpenFile } from "../../server/src/project/open-file.js";
import { TableModel } from "../../server/src/model/table.js";
import { train } from "../../server/src/model/train/train.js";
import { TrainedModel } from "../../server/src/model/trained.js";
import { DEFAULT_SETTINGS } from "../../server/src/protocol.js";

export const english = readModel(modelPath("en-upos"));

/** A model trained on lines of `word/TAG`. */
export function trainedOn(...lines) {
  const examples = lines.map((line) => {
    const pairs = line.split(" ").map((token) => token.split("/"));
    return { forms: pairs.map(([form]) => form), tags: pairs.map(([, tag]) => tag) };
  });
  return new TrainedModel(train(examples).data);
}

/** On `x x`, the only paths are O O (.25), O B-ORG (.20), O B-PER (.15) and B-LOC I-LOC (.40). */
export const fourPaths = new TableModel({
  states: ["O", "B-ORG", "B-PER", "B-LOC", "I-LOC"],
  symbols: ["x"],
  start: [0.6, 0, 0, 0.4, 0],
  transition: [
    [25 / 60, 20 / 60, 15 / 60, 0, 0],
    [1, 0, 0, 0, 0],
    [1, 0, 0, 0, 0],
    [0, 0, 0, 0, 1],
    [1, 0, 0, 0, 0],
  ],
  emission: [[1], [1], [1], [1], [1]],
});

export function finish(work) {
  for (let step = work.next(); ; step = work.next()) if (step.done) return step.value;
}

/** An open file without a connection. `$0` in the text marks the cursor. `byToken` takes no notice of spans. */
export function editor(
  marked,
  { model = english, name = "a.tok", layout = {}, byToken = false, drawsSpans = false, ...settings } = {},
) {
  const copy = TextDocument.create("", "tok", 1, marked.replace("$0", ""));
  const cursor = copy.positionAt(Math.max(0, marked.indexOf("$0")));
  const tagging = taggingFor(modelsOf(model), { ...DEFAULT_SETTINGS, ...settings });
  if (byToken) tagging.notation = undefined;
  const file = new OpenFile(`untitled:${name}`, 1, copy.getText());
  file.readWith(layout, tagging.tagset);
  file.tagWith(tagging);
  const whole = () => ({ start: copy.positionAt(0), end: copy.positionAt(Infinity) });
  const after = (edits) => TextDocument.applyEdits(copy, edits);
  const hints = (range = whole()) =>
    finish(inlayHints(file.analysis, range, cursor, { ...settings, drawsSpans })).hints;
  const diagnostics = () => {
    const found = [];
    return listing(found, finish(sweep(file.analysis, cursor, found, misfitOf(file.analysis))).unlisted);
  };
  return {
    file,
    analysis: file.analysis,
    copy,
    cursor,
    after,
    hints,
    diagnostics,
    /** The text as it looks, with each hint in braces. */
    shown: () =>
      after(
        hints().map(({ position, label }) => ({
          range: { start: position, end: position },
          newText: `{${label}}`,
        })),
      ),
    /** Each diagnostic as its code and the text under it. */
    marks: () => diagnostics().map(({ code, range }) => `${code} ${copy.getText(range)}`),
    /** The text after each quick fix at the cursor, or its command's arguments, by title. */
    fixes() {
      const actions = quickFixes(
        file.analysis,
        { start: cursor, end: cursor },
        { wrap: (edits) => edits, canAddTags: true },
      );
      return Object.fromEntries(
        actions.map(({ title, edit, command }) => [title, edit ? after(edit) : command.arguments]),
      );
    },
    act(action, hasOwnTags = false) {
      const proposal = finish(propose(file.analysis, { position: cursor, ...action }, hasOwnTags));
      return { ...proposal, text: after(proposal.edits) };
    },
    type(start, end, text) {
      const range = { start: copy.positionAt(start), end: copy.positionAt(end) };
      TextDocument.update(copy, [{ range, text }], copy.version + 1);
      file.change(copy.version, [{ range, text }]);
    },
  };
}

export function conllu(...rows) {
  return (
    rows
      .map((row) => (Array.isArray(row) ? [...row, ...Array(10 - row.length).fill("_")].join("\t") : row))
      .join("\n") + "\n"
  );
}
