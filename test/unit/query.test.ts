import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { matcherFor } from "../../server/src/corpus/query/match.js";
import { parseQuery, QueryError } from "../../server/src/corpus/query/parse.js";

/** `word/TAG` is confirmed, `word/TAG?` is suggested, and a bare word's tag is not known. */
function sentenceOf(line) {
  const tokens = line
    .split(" ")
    .map((text) => /^(?<word>.+?)(?:\/(?<tag>[A-Z]+)(?<open>\??))?$/.exec(text).groups);
  return {
    length: tokens.length,
    valueAt: (token, attribute) =>
      attribute === "feats" ? "Case=Nom|Number=Plur" : tokens[token][attribute],
    isConfirmed: (token) => tokens[token].open === "",
  };
}

const hits = (query, line) => matcherFor(parseQuery(query))(sentenceOf(line));
const LINE =
  "That/DET dog/NOUN knows/VERB? that/SCONJ that/PRON? really/ADV is/AUX café/NOUN and/or/CCONJ (/PUNCT";

describe("a query", () => {
  test.each([
    ['[word="that"]', [3, 4]],
    ['[word="that"%c & tag="DET"] []{0,2} [tag="VERB|AUX"]', [0]],
    ['"that"%c [tag="ADV"]? @[pos="AUX|NOUN"]', [1, 6]],
    ['[word="tha"]', []],
    ['[word="cafe"%d]', [7]],
    ['[word="cafe\u0301"]', [7]],
    [String.raw`[word="c\w+"]`, [7]],
    [String.raw`[word="c[\w-]+"]`, [7]],
    ['[word="("%l]', [9]],
    ['[word=="("]', [9]],
    ["[word='that' & !confirmed]", [4]],
    ['[tag!="NOUN|.*CONJ" & !(tag="DET" | tag="P.*")]', [2, 5, 6]],
    ['<s> [feats contains "Number=Plur"]', [0]],
    ['[feats contains "Number"]', []],
    ["[] </s>", [9]],
    ['("dog" | "is") @[]', [2, 7]],
    ['"dog" []* @"is" within s;', [6]],
    ["that/DET */NOUN", [0]],
    ["that", [0, 3, 4]],
    ["That", [0]],
    ["that @*/pron|adv", [4, 5]],
    ["*ly", [5]],
    [String.raw`and\/or`, [8]],
    ["and/or/CCONJ", [8]],
    [String.raw`\(`, [9]],
    ['that [tag="ADV"] */AUX', [4]],
  ])("%s", (query, expected) => expect(hits(query, LINE)).toEqual(expected));

  test.each([
    ["$", "expected a word"],
    ['[word="a"$', "expected &, | or ]"],
    ['[$wrod="a"]', "expected word, tag"],
    ["[word=$a]", "straight quotes"],
    ["[word=$“a”]", "straight quotes"],
    ['[word=$"a]', "quote is not closed"],
    ['[word$"a"]', "expected =, != or contains"],
    ['[word=$"("]', "not a regular expression"],
    ['[word=$"(?=a)b"]', "not a regular expression"],
    ['"a"$%x', "expected %c"],
    ['"a" $("b"', "not closed"],
    ['"a"$)', "closes nothing"],
    ["[]${3,1}", "expected a repeat"],
    ["[]${99999999999}", "more than 500"],
    ["([]{100})${100}", "more than 500"],
    ["@[] $@[]", "only one @"],
    ["[] $@[]? []", "cannot be optional"],
    ["($@[])", "inside"],
    ['$word="that"', "stands in [ ]"],
    ['a:$[word="b"]', "cannot stand here"],
    [`${"(".repeat(50)}$${"(".repeat(5000)}`, "too many"],
  ])("%s is refused at the mark", (marked, reason) => {
    const refused = expect.objectContaining({
      offset: marked.indexOf("$"),
      reason: expect.stringContaining(reason),
    });
    expect(() => parseQuery(marked.replace("$", ""))).toThrow(refused);
  });

  test("of any characters is read, or refused with a place in it", () => {
    const pieces = fc.constantFrom(
      ...String.raw`[ ] ( ) " ' \ @ | & ! = * + ? { } , 2 / % c word tag <s> é`.split(" "),
      " ",
    );
    const check = (parts) => {
      const text = parts.join("");
      try {
        expect(hits(text, LINE).every((token) => token >= 0 && token < 10)).toBe(true);
      } catch (error) {
        expect(error).toBeInstanceOf(QueryError);
        expect(error.offset).toBeLessThanOrEqual(text.length);
      }
    };
    fc.assert(fc.property(fc.array(pieces, { maxLength: 8 }), check), { seed: 13, numRuns: 1000 });
  });

  test("finds what a regular expression over letters finds", () => {
    const { pattern } = fc.letrec((tie) => ({
      atom: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom("a", "b", "."),
        fc.tuple(tie("pattern"), tie("pattern")).map((parts) => `(${parts.join("|")})`),
      ),
      pattern: fc
        .array(fc.tuple(tie("atom"), fc.constantFrom("", "", "?", "*", "+", "{2}", "{0,2}")), {
          minLength: 1,
          maxLength: 2,
        })
        .map((parts) => parts.flat().join("")),
    }));
    const inCql = (expression) => expression.replace(/[ab]/g, ' "$&"').replaceAll(".", " []");
    const line = fc.string({ unit: fc.constantFrom("a", "b", "c"), minLength: 1, maxLength: 7 });
    const check = (before, target, after, text) => {
      const expected = [...text].flatMap((_, at) =>
        new RegExp(`(?:${before})$`).test(text.slice(0, at)) &&
        new RegExp(`^${target}(?:${after})`).test(text.slice(at))
          ? at
          : [],
      );
      expect(hits(`${inCql(before)} @${inCql(target)} ${inCql(after)}`, [...text].join(" "))).toEqual(
        expected,
      );
    };
    fc.assert(fc.property(pattern, fc.constantFrom("a", "."), pattern, line, check), {
      seed: 13,
      numRuns: 200,
    });
  });

  test("keeps every token that an unknown tag could make a hit", () => {
    expect(hits("that/DET", "that dog that/PRON")).toEqual([0]);
    expect(hits('[word="that" & tag!="DET"]', "that dog that/DET")).toEqual([0]);
  });

  test("that would backtrack without end is answered", () => {
    expect(hits('[word="(a+)+b"]', "a".repeat(5000))).toEqual([]);
    expect(hits('(([]*)*)* "b"', "a ".repeat(50_000).trim())).toEqual([]);
  });
});
