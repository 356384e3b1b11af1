import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { tokenizeStream, tokenizeText } from "../../server/src/corpus/prose/to-tok.js";
import { detectFormat } from "../../server/src/corpus/recognise.js";
import { PENN, UPOS } from "../../server/src/corpus/known-tags.js";
import { read } from "../../server/src/corpus/read.js";
import { Tagset } from "../../server/src/corpus/tagset.js";
import { looksLikeProse, tokenize } from "../../server/src/corpus/prose/tokenize.js";
import { SHARED, treebank } from "../support/cli.js";

const split = (text) => tokenize(text).map((forms) => forms.join(" "));

test.each([
  ["I don't know, and she can’t say.", ["I do n't know , and she ca n’t say ."]],
  [
    "Dr. Lee paid $1,200.50 on 3/14/2024. It's AT&T's!",
    ["Dr. Lee paid $ 1,200.50 on 3/14/2024 .", "It 's AT&T 's !"],
  ],
  [
    "See https://example.org/a?b=1, or mail jo@example.org.",
    ["See https://example.org/a?b=1 , or mail jo@example.org ."],
  ],
  [
    '"Well-known (e.g. in the U.S.) owls," he said...',
    ['" Well - known ( e.g. in the U.S. ) owls , " he said ...'],
  ],
  ["We sell nuts, seeds, etc.", ["We sell nuts , seeds , etc ."]],
  ["Songs of the 1980's, e-mail and/or 5pm :)", ["Songs of the 1980's , e-mail and / or 5 pm :)"]],
  ["\uFEFFOwls\u00a0hunt.\r\n\r\nMice hide\rat night", ["Owls hunt .", "Mice hide", "at night"]],
])("%j", (prose, sentences) => expect(split(prose)).toEqual(sentences));

const WRAPPED = `The barn owl hunts by ear as much as by eye, and last winter Mrs.
Hale watched one cross the lower meadow every evening on its way to
Norfolk. It never made a sound.
`;

test("a hard-wrapped paragraph is joined, and a heading or a list item is not", () => {
  expect(
    split(
      `Owls\n\n${WRAPPED}\n- a list item that is long enough to reach the margin of the page\n- another\n`,
    ),
  ).toEqual([
    "Owls",
    "The barn owl hunts by ear as much as by eye , and last winter Mrs. Hale watched one cross the lower meadow every evening on its way to Norfolk .",
    "It never made a sound .",
    "- a list item that is long enough to reach the margin of the page",
    "- another",
  ]);
});

test("lines of uneven length stay apart, with or without full stops", () => {
  const lines = [
    "great food",
    "would come again if they opened earlier on the weekend",
    "ok",
    "too loud",
    "nice staff",
  ];
  expect(split(lines.join("\n"))).toEqual(lines);
});

test("a stream gives what the whole text gives, wherever its pieces end", async () => {
  const text = `${WRAPPED}\n${WRAPPED.repeat(150)}${"no stop here\n".repeat(450)}`;
  const lines = text.split(/(?<=\n)/);
  for (const size of [1, 7, 199]) {
    let result = "";
    const pieces = Array.from({ length: Math.ceil(lines.length / size) }, (_, at) => ({
      text: lines.slice(at * size, (at + 1) * size).join(""),
    }));
    for await (const piece of tokenizeStream(pieces)) result += piece;
    expect(result).toBe(tokenizeText(text));
  }
});

test.each([UPOS, PENN])("the output reads back as the same tokens, with no tags", (known) => {
  const prose =
    "Use x/X and/or a/NOUN, w/o <b>bold</b> on 1/2/2024.\nSee http://example.org/X, www.example.org/a/NN, http://example.org/noun or http://example.org/a :/";
  const text = tokenizeText(prose);
  const tagset = new Tagset([...known.keys()]);
  const { sentences } = read(text, detectFormat(text, "-", {}, tagset), tagset);
  expect(sentences.map((tokens) => tokens.map(({ form }) => form))).toEqual(tokenize(prose));
  expect(text).toContain(" 1/2/2024 ");
  expect(text).toContain(" http://example.org/a ");
});

test.each([
  ["Owls hunt at night.", true],
  ["Well, it works", true],
  ["we don't mind", true],
  ["it's here", true],
  ['He asked "why?"', true],
  ["It came in 1999.", true],
  ["Owls hunt at night .", false],
  ["I do n't mind", false],
  ["she works for Acme Inc.", false],
  ["made in the U.S.", false],
  ["I ca n&apos;t &amp; wo n&apos;t", false],
  ["we love Yahoo! , they said", false],
])("%j looks like prose: %s", (line, expected) => expect(looksLikeProse(line.split(" "))).toBe(expected));

test.skipIf(!existsSync(SHARED))(
  "on EWT test, token F1 is at least 97, and only the raw text looks like prose",
  () => {
    const sentences = readFileSync(treebank("en_ewt-ud-test.conllu"), "utf8")
      .trim()
      .split("\n\n")
      .map((block) => ({
        text: /^# text = (.*)$/m.exec(block)[1],
        forms: [...block.matchAll(/^\d+\t([^\t]+)/gm)].map((match) => match[1]),
      }));
    const spans = (forms) => {
      let at = 0;
      return forms.map((form) => `${at}-${(at += form.replace(/\s/g, "").length)}`);
    };
    let [right, total] = [0, 0];
    for (const { text, forms } of sentences) {
      const [gold, found] = [new Set(spans(forms)), spans(tokenize(text).flat())];
      right += found.filter((span) => gold.has(span)).length;
      total += gold.size + found.length;
    }
    expect((200 * right) / total).toBeGreaterThanOrEqual(97);
    const raw = sentences.filter(({ text, forms }) => text !== forms.join(" "));
    expect(raw.filter(({ text }) => looksLikeProse(text.split(" "))).length / raw.length).toBeGreaterThan(
      0.75,
    );
    expect(sentences.filter(({ forms }) => looksLikeProse(forms)).length / sentences.length).toBeLessThan(
      0.002,
    );
  },
);
