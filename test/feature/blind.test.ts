import { expect, test } from "vitest";
import { completions, tokenInfo } from "../../server/src/features/choices.js";
import { sweep } from "../../server/src/features/diagnostics.js";
import { hover } from "../../server/src/features/hover.js";
import { inspect } from "../../server/src/features/inspection.js";
import { find } from "../../server/src/features/navigation.js";
import { occurrences } from "../../server/src/features/occurrences.js";
import { modelPath, readModel } from "../../server/src/project/models.js";
import { conllu, editor, finish } from "../support/editor.js";

const TEXT = "We/PRON saw/VERB the/DET table/VERB ./PUNCT\nThe gl$0arp ducks/NUON .\n";
const blind = (text, options) => editor(text, { blind: true, ...options });

test("nothing that the model thinks is shown, but a tag that is none is still marked", () => {
  expect(editor(TEXT).marks()).toContain("unlikely-tag table/VERB");
  const { analysis, cursor, hints, marks, fixes, act } = blind(TEXT);
  expect(hints()).toEqual([]);
  expect(marks()).toEqual(["unknown-tag ducks/NUON"]);
  expect(fixes()).toEqual({});
  expect(hover(analysis, cursor, "plain")).toBeNull();
  expect(inspect(analysis, cursor)).toBeNull();
  expect(finish(occurrences(analysis, cursor))).toMatchObject([{ suggestion: undefined }]);
  expect(() => act({ kind: "accept" })).toThrow("tagsure.blind");
});

test("the picker and the completions list the tags by name, the same for every token", () => {
  const { analysis, cursor } = blind("The/$0 dog\n");
  const names = analysis.tagging.tagset.tags.toSorted();
  const { tag, choices } = tokenInfo(analysis, { line: 0, character: 6 });
  expect(tag).toBeUndefined();
  expect(choices.map(({ tag, probability }) => tag + probability)).toEqual(names);
  const items = completions(analysis, cursor);
  expect(items.map(({ label }) => label)).toEqual(names);
  expect(JSON.stringify(items)).not.toMatch(/%|"preselect":true/);
});

test("the review keys visit every untagged token, and a chosen tag is written", () => {
  const { analysis, cursor, act } = blind(TEXT);
  const next = (position) => finish(find(analysis, position, { target: "next" }));
  expect([next(cursor).form, next(next(cursor).range.start).form]).toEqual([".", "The"]);
  expect(finish(sweep(analysis, cursor, []))).toMatchObject({ uncertain: 3, unlisted: 0 });
  expect(act({ kind: "write", tag: "NOUN" }).text).toContain("The glarp/NOUN ducks");
});

test("under a model with layers, every value can be chosen and none is ranked", () => {
  const model = readModel(modelPath("en"));
  const file = blind(conllu([1, "Do$0gs", "_", "NOUN"], [2, "bark"]), { model, name: "a.conllu" });
  const { choices, analysis } = tokenInfo(file.analysis, file.cursor);
  expect([file.hints(), file.marks(), choices, analysis.rare]).toEqual([[], [], [], []]);
  expect(analysis.open).toEqual(["xpos", "feats", "lemma"]);
  expect(analysis.changes.filter(({ probability }) => probability)).toEqual([]);
  expect(analysis.changes.map(({ label }) => label)).toContain("no features");
  const { tag } = analysis.changes.find(({ label }) => label === "Number=Plur");
  expect(file.act({ kind: "write", tag }).text).toContain("Dogs\t_\tNOUN\t_\tNumber=Plur");
});
