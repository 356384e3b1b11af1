import { readFileSync } from "node:fs";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { expect, test } from "vitest";
import { PENN, UPOS } from "../../server/src/corpus/known-tags.js";

await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm"));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => null,
});
const [tok, columns] = await Promise.all(
  ["tok", "columns"].map((name) =>
    registry.addGrammar(JSON.parse(readFileSync(`syntaxes/${name}.tmLanguage.json`, "utf8"))),
  ),
);

/** The pieces of a line whose scope starts with `scope`. */
function scoped(grammar, line, scope) {
  const { tokens } = grammar.tokenizeLine(line, textmate.INITIAL);
  return tokens
    .filter(({ scopes }) => scopes.at(-1).startsWith(scope))
    .map(({ startIndex, endIndex }) => line.slice(startIndex, endIndex));
}

test("every UPOS and Penn tag is coloured, after each separator", () => {
  const tags = [...UPOS.keys(), ...PENN.keys(), "O", "B-LOC"];
  for (const separator of "/_|")
    expect(scoped(tok, tags.map((tag) => `w${separator}${tag}`).join(" "), "entity")).toEqual(tags);
});

test("a slash in a word is not a tag", () => {
  expect(scoped(tok, String.raw`24/7/ADV and/or AC/DC 5\/NUM //SYM x/NOUNS /X`, "entity")).toEqual([
    "ADV",
    "SYM",
  ]);
  expect(scoped(tok, String.raw`5\/8/NUM`, "constant.character.escape")).toEqual([String.raw`\/`]);
});

test("markup and metadata are comments, and a # that is a word is not", () => {
  expect(scoped(tok, '<doc id="1">', "comment")).toEqual(['<doc id="1">']);
  expect(scoped(tok, "# 4 seed lost", "comment")).toEqual([]);
  expect(
    ["# sent_id = 1", "#harvest\tO", "#\tO", "</s>"].map((line) => scoped(columns, line, "comment").length),
  ).toEqual([1, 0, 0, 1]);
});
