import { expect, test } from "vitest";
import { completions, tokenInfo } from "../../server/src/features/choices.js";
import { hover } from "../../server/src/features/hover.js";
import { inspect } from "../../server/src/features/inspection.js";
import { conllu, editor, fourPaths, trainedOn } from "../support/editor.js";

function ask(feature, text, options, ...rest) {
  const { analysis, cursor } = editor(text, options);
  return feature(analysis, cursor, ...rest);
}
const hoverText = (text, options, style = "markdown") => ask(hover, text, options, style)?.contents.value;

test("a hover ranks the marginals, and tells the losses apart", () => {
  expect(hoverText("x $0x", { model: fourPaths, byToken: true })).toBe(
    [
      "**x** · a symbol of the table",
      "",
      "| | | | | |",
      "|:--|:--|--:|:--|:--|",
      "| **I\\-LOC** | ████▊ | 40% | | |",
      "| O | ███ | 25% | | |",
      "| B\\-ORG | ██▍ | 20% | | |",
      "| B\\-PER | █▊ | 15% | | |",
      "",
      "The losses differ: sequence picks **I\\-LOC**, label picks **I\\-LOC**, label-valid picks **O**, interpolated picks **I\\-LOC**.",
      "",
      "Sentence: probability 40% · expected loss 0.60 (sequence)",
    ].join("\n"),
  );
});

test("a confirmed token shows what the model would say with that tag left open", () => {
  expect(hoverText("x/O $0x/B-PER", { model: fourPaths, byToken: true })).toMatch(
    /Confirmed as B\\-PER.*\| O \|[^|]+\| 42% .*\*\*B\\-PER\*\* \|[^|]+\| 25% /s,
  );
});

test("it says whether the word was seen in training", () => {
  const model = trainedOn("the/DET cat/NOUN sleeps/VERB ./PUNCT", "a/DET dog/NOUN eats/VERB ./PUNCT");
  expect(hoverText("the $0wumpet sleeps .", { model })).toContain("**wumpet** · unseen in training");
  expect(hoverText("the wumpet $0sleeps .", { model })).toContain("**sleeps** · seen in training");
});

test("it says how often the training data gave the word each tag", () => {
  const model = trainedOn("we/PRON can/AUX", "they/PRON can/AUX", "a/DET can/NOUN");
  expect(hoverText("we $0can", { model }, "plain")).toMatch(
    /^can · seen in training: AUX 2, NOUN 1\n\nAUX +█/,
  );
});

test("a token or a tag that looks like Markdown stays text", () => {
  const model = trainedOn("a/[t](command:x) b/<i>|");
  const text = hoverText("$0[x](command:y)", { model }, "links");
  expect(text).toContain(String.raw`\[x\]\(command\:y\)`);
  expect(text).toContain(String.raw`\<i\>\|`);
  const links = [...text.matchAll(/(?<!\\)\]\((command:[^?]*)\?([^)]*)\)/g)];
  expect(links.map(([, command]) => command)).toEqual([
    "command:tagsure.writeTag",
    "command:tagsure.writeTag",
  ]);
  expect(links.map(([, , query]) => JSON.parse(decodeURIComponent(query))[3]).sort()).toEqual([
    "<i>|",
    "[t](command:x)",
  ]);
});

test("there is no hover between tokens, and one anywhere on a token's row", () => {
  expect(hoverText("We $0  swim")).toBeUndefined();
  expect(hoverText(conllu(["1", "We"], ["2", "swim", "_", "_", "_$0"]))).toContain("**swim**");
});

test("the picker lists every tag, the most probable first, with glosses for UPOS", () => {
  const { choices, tag } = ask(tokenInfo, "I $0can swim");
  expect([tag, choices.length, choices[0].tag, choices[0].gloss]).toEqual([
    "AUX",
    17,
    "AUX",
    "auxiliary or copula",
  ]);
});

test("completion ranks the tags for the word without its half-typed tag", () => {
  for (const typed of ["", "B-", "B-PER"]) {
    const { analysis, cursor, after } = editor(`x/O x/${typed}$0`, { model: fourPaths, byToken: true });
    const items = completions(analysis, cursor);
    expect(items.map(({ label, detail }) => `${label} ${detail}`)).toEqual([
      "O 42%",
      "B-ORG 33%",
      "B-PER 25%",
      "B-LOC 0%",
      "I-LOC 0%",
    ]);
    expect(after([items[1].textEdit])).toBe("x/O x/B-ORG");
  }
  expect(ask(completions, "I can$0 swim")).toEqual([]);
  expect(ask(completions, conllu(["1", "We", "_", "$0_"]))[0].label).toBe("PRON");
  expect(ask(completions, conllu(["1", "We", "$0_"]))).toEqual([]);
});

test("the inspector gets each loss's path, the points where λ changes the answer, and the likeliest sequences", () => {
  const { paths, steps, likeliest, cursor } = ask(inspect, "x $0x", { model: fourPaths, byToken: true });
  expect(cursor).toBe(1);
  expect(paths.label).toMatchObject({ tags: ["O", "I-LOC"], probability: 0, impossible: [1] });
  expect(paths["label-valid"].expectedWrong).toBeCloseTo(1.15, 12);
  // The gains of O I-LOC and B-LOC I-LOC, (1 − λ) and 0.4λ + 0.8(1 − λ), meet at λ = 1/3.
  expect(steps.map(({ from, path }) => [from, path.tags.join(" ")])).toEqual([
    [0, "O I-LOC"],
    [expect.closeTo(1 / 3, 12), "B-LOC I-LOC"],
  ]);
  expect(likeliest.map(({ probability }) => probability.toFixed(2))).toEqual([
    "0.40",
    "0.25",
    "0.20",
    "0.15",
  ]);
});

test("of a very long sequence the inspector gets the tokens around the cursor", () => {
  const filler = "the cat sleeps . ".repeat(1000);
  const { tokens, cursor, isExcerpt } = ask(inspect, `${filler}the $0dog sleeps . ${filler}`);
  expect([isExcerpt, tokens.length, tokens[cursor].form]).toEqual([true, 300, "dog"]);
});
