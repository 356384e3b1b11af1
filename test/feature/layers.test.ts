import { expect, test } from "vitest";
import { jointOf, tellApart } from "../../server/src/corpus/layers.js";
import { modelOf, trainData } from "../../server/src/model/make.js";
import { completions, tokenInfo } from "../../server/src/features/choices.js";
import { sweep } from "../../server/src/features/diagnostics.js";
import { hover } from "../../server/src/features/hover.js";
import { inspect } from "../../server/src/features/inspection.js";
import { find } from "../../server/src/features/navigation.js";
import { tagIn } from "../../server/src/protocol/hint-data.js";
import { editor, finish } from "../support/editor.js";
import { EXAMPLES, rows, toyModel as model, WORDS } from "../support/layers.js";

const open = (text, options) => editor(text, { model, name: "a.conllu", ...options });
const labelsOf = (file) =>
  file
    .hints()
    .map(({ label }) => label.replace("?", ""))
    .join(" ");
const infoOf = ({ analysis, cursor }) => tokenInfo(analysis, cursor);

test("each open cell has its hint, in its own column", () => {
  expect(
    open(rows("la", "porte porte", "ici"), { threshold: 0 })
      .shown()
      .replace(/(\t_)+\n/g, "\n"),
  ).toBe(
    [
      "1\tla\t_{le}\t_{DET}\t_\t_{Gender=Fem}",
      "2\tporte\tporte\t_{NOUN}\t_\t_{Gender=Fem|Number=Sing}",
      "3\tici\t_{ici}\t_{ADV}\t_\t_{∅}\n",
    ].join("\n"),
  );
});

test("a written cell constrains the others of its token", () => {
  expect(labelsOf(open(rows("porte porter", "ici")))).toMatch(/^VERB Number=Sing\|Person=3 /);
  expect(labelsOf(open(rows("porte _ NOUN", "ici")))).toMatch(/^porte Gender=Fem\|Number=Sing /);
});

test("a layer that is not worked on still constrains the others, and is not judged", () => {
  const layout = { layers: ["lemma"] };
  expect(["NOUN", "VERB"].map((upos) => labelsOf(open(rows(`porte _ ${upos}`), { layout })))).toEqual([
    "porte",
    "porter",
  ]);
  const wrong = rows("la le DET Gender=Fem", "porte porte NOUN Gender=Fem|Number=Sing", "ici ici DET");
  expect([open(wrong).marks(), open(wrong, { layout }).marks()]).toEqual([["unlikely-tag DET"], []]);
});

test("the user picks the layers", () => {
  const file = open(rows("la", "porte"), { layout: { layers: ["lemma"] } });
  expect(labelsOf(file)).toBe("le porte");
  expect(file.act({ kind: "accept" }).text.replace(/\S*FeatsDone\S*/g, "_")).toBe(
    rows("la le", "porte porte"),
  );
});

test("a token that is doubtful in three layers is one diagnostic, one count and one stop", () => {
  const file = open(rows("porte", "ici"));
  const [diagnostic, ...others] = file.diagnostics();
  expect([diagnostic.message.match(/[A-Z]{4,}/g), others]).toEqual([["UPOS", "FEATS", "LEMMA"], []]);
  expect(finish(sweep(file.analysis, file.cursor, []))).toMatchObject({
    uncertain: 1,
    suspect: 0,
    unlisted: 0,
  });
  const first = finish(find(file.analysis, file.cursor, { target: "leastSure" }));
  expect([
    first.form,
    finish(find(file.analysis, file.cursor, { target: "leastSure", after: first.rank })),
  ]).toEqual(["porte", null]);
});

test("accepting writes whole analyses, and no features survives a reload", () => {
  const { text, tokens } = open(rows("la", "porte", "ici")).act({ kind: "accept" });
  expect([text, tokens]).toEqual([
    rows("la le DET Gender=Fem", "porte porte NOUN Gender=Fem|Number=Sing", "ici ici ADV"),
    3,
  ]);
  const reloaded = open(text);
  expect([reloaded.hints(), finish(sweep(reloaded.analysis, reloaded.cursor, [])).confirmed]).toEqual([
    [],
    3,
  ]);
  expect(open(text.replace("2\tporte", "2\t$0porte")).act({ kind: "write", tag: undefined }).text).toBe(
    rows("la le DET Gender=Fem", "porte", "ici ici ADV"),
  );
});

test("a hint from before a cell was typed does not write over it", () => {
  const tag = tagIn(open(rows("chat")).hints()[0].data);
  const file = open(rows("le le DET Gender=Masc", "$0chat matou"));
  const { text } = file.act({ kind: "fill", tags: [{ position: file.cursor, tag }] });
  expect(text).toBe(rows("le le DET Gender=Masc", "chat matou NOUN Gender=Masc|Number=Sing"));
});

test("the choices are whole analyses by probability, and then single changes, even to a bundle that is new", () => {
  const file = open(rows("la", "$0porte"));
  const { choices, analysis, tag } = infoOf(file);
  expect([choices[0].label, choices[0].tag]).toEqual(["NOUN Gender=Fem|Number=Sing porte", tag]);
  const after = (name) =>
    file.act({
      kind: "write",
      tag: [...choices, ...analysis.changes].find(({ label }) => label === name).tag,
    }).text;
  expect(after("Number=Plur")).toBe(rows("la", "porte porte NOUN Gender=Fem|Number=Plur"));
  expect(after("no Gender")).toBe(rows("la", "porte porte NOUN Number=Sing"));
  expect(() => file.act({ kind: "write", tag: jointOf(["NOUN", "", "Plur", ""]) })).toThrow(
    "not a list of features",
  );
});

test("the hover gives the marginal of each feature, and the likeliest analyses", () => {
  const { analysis, cursor } = open(rows("$0porte", "ici"));
  const { value } = hover(analysis, cursor, "plain").contents;
  const share = (name) => Number(new RegExp(`${name} .*?(\\d+)%`).exec(value.slice(value.indexOf("\n")))[1]);
  expect(value).toMatch(/^Gender: (Fem \d+%, none|none \d+%, Fem) \d+%$/m);
  expect(share("Sing")).toBeGreaterThan(Math.max(share("Fem"), share("VERB")));
  expect(value).toMatch(/^ *\d+% +VERB porter Person=3$/m);
});

test("a wrong lemma is doubted on its cell, and its fix is an analysis", () => {
  const file = open(
    rows("la le DET Gender=Fem", "$0porte porter NOUN Gender=Fem|Number=Sing", "ici ici ADV"),
  );
  expect(file.marks()).toEqual(["unlikely-tag porter"]);
  expect(Object.values(file.fixes())[0]).toBe(
    rows("la le DET Gender=Fem", "porte porte NOUN Gender=Fem|Number=Sing", "ici ici ADV"),
  );
});

test("wrong features are doubted on their cell, and a feature that the model lacks is named", () => {
  const marks = (feats) => open(rows("le le DET Gender=Masc", `chat chat NOUN ${feats}`)).marks();
  expect(
    ["Gender=Masc|Number=Sing", "Gender=Fem|Number=Sing", "Gendre=Masc|Number=Sing", "Masc"].map(marks),
  ).toEqual([
    [],
    ["unlikely-tag Gender=Fem|Number=Sing"],
    ["unknown-tag Gendre=Masc|Number=Sing"],
    ["unknown-tag Masc"],
  ]);
});

test("each cell completes from its own layer", () => {
  const first = (row) => {
    const { analysis, cursor } = open(rows("le", row));
    return completions(analysis, cursor)[0].label;
  };
  expect(["chats $0_", "chats _ $0_", "chats _ _ $0_"].map(first)).toEqual([
    "chat",
    "NOUN",
    "Gender=Masc|Number=Plur",
  ]);
});

test("the inspector draws the first layer, and a sequence confirms them all", () => {
  const file = open(rows("la", "porte"));
  const { tokens, paths } = inspect(file.analysis, file.cursor);
  expect([tokens[1].marginals[0][0], paths.sequence.tags]).toEqual(["NOUN", ["DET", "NOUN"]]);
  const tags = paths.sequence.analyses.map((tag, token) => ({ position: tokens[token].position, tag }));
  expect(file.act({ kind: "fill", tags }).text).toBe(file.act({ kind: "accept" }).text);
});

test.each([
  [
    "a table with a header",
    "a.csv",
    "form,lemma,upos,feats\nla,,,\nporte,,,\n",
    {},
    "form,lemma,upos,feats\nla,le,DET,Gender=Fem\nporte,porte,NOUN,Gender=Fem|Number=Sing\n",
  ],
  [
    "short rows",
    "a.tsv",
    "la\nporte\n",
    { layout: "columns", layers: { lemma: 2, upos: 3 } },
    "la\tle\tDET\nporte\tporte\tNOUN\n",
  ],
  [
    "factors",
    "a.tok",
    "la porte\n",
    { separator: "|", layers: { lemma: 2, upos: 3 } },
    "la|le|DET porte|porte|NOUN\n",
  ],
  ["plain .tok", "a.tok", "la porte\n", {}, "la/DET porte/NOUN\n"],
])("%s take their layers too", (_, name, text, layout, tagged) => {
  expect(open(text, { name, layout }).act({ kind: "accept" }).text).toBe(tagged);
});

test("analyses are told apart by what differs", () => {
  const noun = { upos: "NOUN", lemma: "tour" };
  expect(
    tellApart([
      { ...noun, feats: "Gender=Fem|Number=Sing" },
      { ...noun, feats: "Gender=Masc|Number=Sing" },
    ]),
  ).toEqual(["NOUN Gender=Fem", "NOUN Gender=Masc"]);
  expect(
    tellApart([
      { ...noun, feats: "Gender=Fem|Number=Sing" },
      { ...noun, feats: "Number=Sing" },
    ]),
  ).toEqual(["NOUN Gender=Fem", "NOUN no Gender"]);
  expect(tellApart([{ upos: "PRON", feats: "Emph=No|Person=3|Reflex=Yes" }, noun])).toEqual([
    "PRON Emph=No 3 Reflex",
    "NOUN tour",
  ]);
});

test("a mark that the treebank lacks is read as one like it, and is its own lemma", () => {
  const quoted = (mark, upos) => ({
    forms: ["on", "porte", mark, "chat"],
    tags: [WORDS.on, WORDS.porteV, [upos, "", "_", mark], WORDS.chat].map(jointOf),
  });
  const trained = (...more) =>
    modelOf(
      trainData(
        Array(6)
          .fill([...EXAMPLES, ...more])
          .flat(),
        { layers: ["upos", "feats", "lemma"] },
      ),
    );
  const plain = [quoted('"', "PUNCT"), quoted("...", "PUNCT"), quoted("-", "PUNCT")];
  const hintsOn = (mark, model) =>
    labelsOf(open(rows("on", "porte", mark, "chat"), { model }))
      .split(" ")
      .slice(6, 8);
  const model = trained(...plain);
  for (const mark of "«»…—") expect(hintsOn(mark, model)).toEqual([mark, "PUNCT"]);
  expect(hintsOn("«", trained(...plain, quoted("«", "SYM")))).toEqual(["«", "SYM"]);
});
