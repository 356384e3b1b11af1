import { describe, expect, test } from "vitest";
import { detectFormat, SAMPLE_LENGTH } from "../../server/src/corpus/recognise.js";
import { inferInlineTags } from "../../server/src/corpus/layouts/infer-tags.js";
import { PENN, UPOS } from "../../server/src/corpus/known-tags.js";
import { read } from "../../server/src/corpus/read.js";
import { Tagset } from "../../server/src/corpus/tagset.js";

const upos = new Tagset([...UPOS.keys()]);
const penn = new Tagset([...PENN.keys()]);
const entities = new Tagset(["O", "B-LOC", "I-LOC", "B-PER", "I-PER"]);
const weather = new Tagset(["H", "C"]);

/** Shows a tag of the model as `form=TAG`, a tag that it lacks as `form≠TAG`, and a sentence break as ` ¶ `. */
function reading(text, { tagset = upos, name = "-", ...options } = {}) {
  const { sentences, faults } = read(text, detectFormat(text, name, options, tagset), tagset);
  const show = ({ form, cells: [{ tag, foreignTag }] }) =>
    form.replaceAll(" ", "·") + (tag ? `=${tag}` : foreignTag ? `≠${foreignTag}` : "");
  return [
    ...sentences.map((tokens) => tokens.map(show).join(" ")),
    ...faults.map(({ line }) => `fault:${line + 1}`),
  ].join(" ¶ ");
}
const each = (cases) =>
  test.each(cases.map(([text, expected, options]) => ({ text, expected, options })))(
    "$text",
    ({ text, expected, options }) => expect(reading(text, options)).toBe(expected),
  );
const row = (id, form, upos = "_", xpos = "_") => `${id}\t${form}\t_\t${upos}\t${xpos}\t_\t_\t_\t_\t_\n`;

describe("words stay words", () => {
  test.each([
    "we work 24/7 and/or rest",
    "and/or he/she km/h 24/7 w/o",
    "1/2 3/4 5/8",
    "use TCP/IP or AC/DC with I/O",
    "see http://example.org/a/noun and example.com/NN or www.example.org/verb.html",
    "http://a.example/x http://b.example/y http://c.example/z",
    "full/part time on tape/CD",
    "input/output read/write errors happen",
    "set MAX_NUM and plan_X in snake_case ._.",
    "run ./configure | less",
    "học_sinh đi vệ_sinh và thí_sinh gặp sản_sinh .",
    "the letter X",
    "Malcolm X",
    "# 4 seed lost",
    "he said <unk> and <laughs> <3",
    "yes,no,maybe",
  ])("%s", (line) => expect(reading(`${line}\n`)).toBe(line));

  each([
    ["cats/NOUN and/or dogs/NOUN", "cats=NOUN and/or dogs=NOUN"],
    ["fast/ADJ input/output helps/VERB", "fast=ADJ input/output helps=VERB"],
    ["AC/DC played/VERB well/ADV today/NOUN", "AC/DC played=VERB well=ADV today=NOUN"],
    ["a 5\\/NUM b\\\\/X", "a 5/NUM b\\=X"],
    ["Dogs\tbark  loudly .", "Dogs bark loudly ."],
    ["\tDogs bark .\n\tCats do\tnot .\n", "Dogs bark . ¶ Cats do not ."],
    ["Hello\nThanks\nBye\n", "Hello ¶ Thanks ¶ Bye"],
    ["yes\nno\nmaybe\n", "yes ¶ no ¶ maybe", { layout: "tok" }],
    ["A C G\nT C G\nG C A\nA C A\nT C T\n", "A C G ¶ T C G ¶ G C A ¶ A C A ¶ T C T", { tagset: weather }],
    ["1 2\n3 1\n2 2\n1 1\n3 3\n", "1 2 ¶ 3 1 ¶ 2 2 ¶ 1 1 ¶ 3 3", { tagset: weather }],
    ["THE END\nNEW YORK\nBIG NEWS\n", "THE END ¶ NEW YORK ¶ BIG NEWS"],
    ["dogs bark\ncats purr\nowls hoot\nmice hide\n", "dogs bark ¶ cats purr ¶ owls hoot ¶ mice hide"],
  ]);
});

describe("tags that do not fit the model are not part of the word", () => {
  each([
    ["the dog/NUON barks", "the dog≠NUON barks"],
    ["the dog/noun barks", "the dog≠noun barks"],
    ["the dog/NN barks", "the dog≠NN barks"],
    ["the dog/nn barks", "the dog≠nn barks"],
    ["the dog/SUBST barks", "the dog≠SUBST barks"],
    ["the/D dog/N barks", "the≠D dog≠N barks"],
    ["the/DET dog/N barks/VERB", "the=DET dog≠N barks=VERB"],
    ["visit Lisbon/B-LOC today", "visit Lisbon≠B-LOC today"],
    ["the dog/NOUN barks", "the dog≠NOUN barks", { tagset: penn }],
    ["the dog_SUB barks_VRB now", "the dog≠SUB barks≠VRB now"],
    ["in_O old Lisbon_B-LOC now", "in=O old Lisbon=B-LOC now", { tagset: entities }],
    ["the dog_NN barks", "the dog≠NN barks"],
    ["le/art chien/nom aboie/verbe", "le≠art chien≠nom aboie≠verbe"],
    ["le_art chien_nom dort_v ._pct\nle chat et/ou moi", "le≠art chien≠nom dort≠v .≠pct ¶ le chat et/ou moi"],
    [
      "A/at jury/nn met/vbd in/in town/nn ./.\nWe work 24/7 and/or rest .",
      "A≠at jury≠nn met≠vbd in≠in town≠nn .≠. ¶ We work 24/7 and/or rest .",
    ],
    ["le chien/n voit/v un chat/n qui dort/v bien", "le chien≠n voit≠v un chat≠n qui dort≠v bien"],
    [
      "I/PNP saw/VVD USA/NP0 at/PRP http://example.org/ZZ0",
      "I≠PNP saw≠VVD USA≠NP0 at≠PRP http://example.org≠ZZ0",
    ],
    ["kuće/Ncfpn su/Var3p nove/Agpfpny", "kuće≠Ncfpn su≠Var3p nove≠Agpfpny"],
    [
      "a/at dog/nn-hl ran/vbd far/ql",
      "a=at dog≠nn-hl ran=vbd far≠ql",
      { tagset: new Tagset(["at", "nn", "vbd"]) },
    ],
    ["Owls NNS\nhunt VBP\n", "Owls≠NNS hunt≠VBP"],
    ["Owls SUBST\nhunt VRB\nmice SUBST\n", "Owls≠SUBST hunt≠VRB mice≠SUBST"],
    ["Owls\tn\nhunt\tv\n", "Owls≠n hunt≠v"],
    ["dog\tnoun\n", "dog≠noun"],
  ]);

  test("even where they begin after the sample", () => {
    const raw = "the owls hunt at night .\n".repeat(SAMPLE_LENGTH / 20);
    expect(reading(`${raw}the/at jury/nn met/vbd ./.`)).toMatch(/jury≠nn met≠vbd \.≠\.$/);
  });
});

describe("layouts", () => {
  each([
    ["Owls_NOUN hunt_VERB snake_case_NOUN", "Owls=NOUN hunt=VERB snake_case=NOUN"],
    ["the dog_NOUN barks", "the dog=NOUN barks"],
    ["Owls|NOUN hunt|VERB", "Owls=NOUN hunt=VERB"],
    ["Owls|owl|NOUN hunt|hunt|VERB mice|mouse|_", "Owls=NOUN hunt=VERB mice"],
    ["Owls|NOUN|owl hunt|VERB|hunt mice|NOUN|mouse", "Owls=NOUN hunt=VERB mice=NOUN"],
    ["Owls|owl hunt|hunt mice|mouse", "Owls hunt mice", { column: 3 }],
    ["a/N_SG b/V_PL c/N_SG", "a=N_SG b=V_PL c=N_SG", { tagset: new Tagset(["N_SG", "V_PL"]) }],
    ["một/M /// hai/M", "một=M /=/ hai=M", { tagset: new Tagset(["M", "/"]) }],
    ["Owls\nhunt\n.\nMice\nhide\n.\n", "Owls hunt . Mice hide ."],
    ["Owls/NOUN\nhunt\n.\n\nMice\nhide/VERB\n", "Owls=NOUN hunt . ¶ Mice hide=VERB"],
    ["tôi\nđến\nthư viện\nrồi\n.\n", "tôi đến thư·viện rồi ."],
    [
      '<doc id="1">\n<s> Owls hunt . </s>\n<seg id="2">Mice/NOUN hide/VERB</seg>\n</doc>',
      "Owls hunt . ¶ Mice=NOUN hide=VERB",
    ],
    ["Owls NOUN\nhunt VERB\n\nMice NOUN\n", "Owls=NOUN hunt=VERB ¶ Mice=NOUN"],
    ["Owls\nhunt VERB\nmice\n", "Owls hunt=VERB mice"],
    ["Owls _\nhunt _\n", "Owls hunt"],
    ["Owls\t\nhunt\t\n", "Owls hunt", { name: "a.tsv" }],
    ["Owls\towl\t_\nhunt\thunt\t_\n", "Owls hunt"],
    ["NOUN\tOwls\nVERB\thunt\n", "Owls=NOUN hunt=VERB"],
    ["1\tNUM\n2\tNUM\n", "1=NUM 2=NUM"],
    ["1\tOwls\n2\thunt\n", "Owls hunt"],
    ["# sent_id = 1\n1\tin\tO\t-\n2\tLisbon\tB-LOC\t-\n", "in=O Lisbon=B-LOC", { tagset: entities }],
    [
      "-DOCSTART- -X- -X- O\n\nin IN B-PP O\nLisbon NNP B-NP I-LOC\n",
      "in=O Lisbon=I-LOC",
      { tagset: entities },
    ],
    ["-DOCSTART- -X- -X- O\n\nin IN B-PP O\nLisbon NNP B-NP I-LOC\n", "in=IN Lisbon=NNP", { tagset: penn }],
    [
      '<s n="1">\nOwls\towl\tNOUN\n<hi>\n<\t<\tSYM\n</hi></s>\n<s>\n"\t"\tPUNCT\n</s>\n',
      'Owls=NOUN <=SYM ¶ "=PUNCT',
    ],
    ["Owls\tNOUN\nhunt VERB\nmice\tNOUN\n", "Owls=NOUN mice=NOUN ¶ fault:2"],
    [row(1, "Owls", "NOUN", "NNS") + row(2, "hunt"), "Owls=NOUN hunt"],
    [row(1, "Owls", "NOUN", "NNS") + row(2, "hunt"), "Owls=NNS hunt", { tagset: penn }],
    [row(1, "Owls", "n", "x"), "Owls=n", { tagset: new Tagset(["n", "v"]) }],
    [row(1, "Owls", "_", "NNS"), "Owls=NNS", { tagset: Tagset.ANY }],
    [
      `${row(1, "Owls")}2\thunt\n${row("x", "mice")}${row(4, ".")}`,
      "Owls . ¶ fault:2 ¶ fault:3",
      { name: "a.CONLLU" },
    ],
  ]);
});

describe("spreadsheets", () => {
  each([
    ["token\ttag\nOwls\tNOUN\nhunt\t\n", "Owls=NOUN hunt"],
    ["\uFEFFPOS\tWord\r\nNOUN\tOwls\r\n", "Owls=NOUN"],
    ['Owls,NOUN\n",",PUNCT\n"""",PUNCT\n,\nMice,NOUN\n', 'Owls=NOUN ,=PUNCT "=PUNCT ¶ Mice=NOUN'],
    ["Owls;NOUN;\n,;PUNCT;\n;;\nMice;;\n", "Owls=NOUN ,=PUNCT ¶ Mice"],
    ['"Owls"\t"NOUN"\n"hunt"\t""\n""\t""\n"Mice"\t"NOUN"\n', "Owls=NOUN hunt ¶ Mice=NOUN"],
    ['Owls\tNOUN\n""""\tPUNCT\n', 'Owls=NOUN "=PUNCT'],
    [
      "Sentence #,Word,POS,Tag\nSentence: 1,in,IN,O\n,Lisbon,NNP,B-LOC\n",
      "in=O Lisbon=B-LOC",
      { tagset: entities },
    ],
    [
      'Owls,NOUN\n"two\nlines",NOUN\nhunt,VERB\nmice,NOUN\nnow,ADV\n',
      'Owls=NOUN lines"=NOUN hunt=VERB mice=NOUN now=ADV ¶ fault:2',
    ],
  ]);
});

test.each([
  ["Owls\tNOUN\tNOUN\nhunt\tVERB\tVERB\n", /column 2 or 3.*--column/],
  ["Owls\towl\tNNS\nhunt\thunt\tVBP\n", /do not fit the model.*--column/],
  ["Owls/NOUN hunt/VERB\nMice_NOUN hide_VERB\n", /both \/ and _.*--separator/],
  ["le art\nchien nom\ndort v\n. pct\n", /words or columns.*--layout/],
  [
    "a\tOwls hunt at night in woods\nb\tMice hide from them all night\nc\tWe sleep through all of it\n",
    /tabs.*--layout/,
  ],
  ["My corpus\n\ntoken\ttag\nOwls\tNOUN\n", /above the column names/],
  [`Field notes\n\n${"Owls\tNOUN\n".repeat(5)}`, /"Field notes" may be a title/],
  ["```tsv\nOwls\tNOUN\n```\n", /code fence/],
  [(row(1, "Owls") + row(2, "hunt")).replaceAll("\t", "    "), /CoNLL-U with spaces/],
])("refuses to guess at %j", (text, message) => {
  expect(() => reading(text)).toThrow(message);
});

test.each([
  ["the/D dog/N ran/V\nwe work 24/7 and/or use input/output", "D N V"],
  ["the dog/N ran and a cat/N sat/V", "N V"],
  ["le/art chien/nom ./pct\nle chat/nom et/ou_bien moi", "art nom pct"],
  ["the/at jury/nn ,/, 1/2/cd ./.", ", . at cd nn"],
  ["học_sinh_N trả_lời câu_hỏi về vệ_sinh của_E thí_sinh ._PUNCT", "E N PUNCT"],
  ["the dose/NOUN is 5 mg/kg or 2 g/l", "NOUN"],
  [`a radio/TV set ${"and so on ".repeat(20)}`, ""],
  ["dog/N\nran/V\nfar/Adv\n", "Adv N V"],
  ["a/D dog/N saw/V AC/DC and http://example.org/INDEX there", "D N V"],
])("without a model, the tags of %j are %s", (text, tags) => {
  expect(
    inferInlineTags([text], detectFormat(text, "-", {}, Tagset.ANY))
      .sort()
      .join(" "),
  ).toBe(tags);
});
