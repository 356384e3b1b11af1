import type { Piece, Splitter } from "../../corpus/prose/prose.js";
import { keyOf, type Lexicon, type Token } from "./lexicon.js";
import { Expander, type Rule, spell } from "./multiwords.js";
import { mayEndSentence, sentenceEndFeatures } from "./sentence-ends.js";
import { dictionaryPlaces, mustEnd, tokenEndFeatures } from "./token-ends.js";
import { type Unit, unitsOf } from "./units.js";

/** All that a tokeniser has learnt. */
export interface TokenizerData {
  /** The kinds of letters between which a token may end. */
  loose: number[];
  /** The pairs of kinds between which a word may hold a space. */
  bridged: number[];
  rules: Rule[];
  lexicon: Lexicon;
  /** [SLOTS] */
  weights: Int16Array;
}

/** Finds tokens, then sentences, then the words of multiword tokens, each in one pass from left to right. */
export function splitterOf(data: TokenizerData): Splitter {
  const { lexicon, weights } = data;
  const expander = new Expander(data.rules, data.loose);
  return (text) => {
    const tokens = tokensOf(text, data);
    const sentences: Piece[][] = [];
    let from = 0;
    for (const [at, { form, first }] of tokens.entries()) {
      if (
        at === 0 ||
        (mayEndSentence(tokens, at) && sentenceEndFeatures(tokens, at, from, lexicon).score(weights) > 0)
      ) {
        sentences.push([]);
        from = at;
      }
      const piece: Piece = { form, index: first.start };
      let best = 0;
      for (const { words, features } of expander.options(tokens, at, lexicon)) {
        const score = features.score(weights);
        if (score > best) [best, piece.words] = [score, spell(words, form)];
      }
      sentences.at(-1)!.push(piece);
    }
    return sentences;
  };
}

export function tokenFrom(text: string, units: readonly Unit[]): Token {
  const [first, last] = [units[0], units.at(-1)!];
  return { form: text.slice(first.start, last.end), first, last, key: keyOf(units) };
}

function tokensOf(text: string, { loose, bridged, lexicon, weights }: TokenizerData): Token[] {
  const units = unitsOf(text, loose);
  const line = { text, units, places: dictionaryPlaces(text, units, loose) };
  const tokens: Token[] = [];
  for (let at = 1, from = 0; at <= units.length; at++) {
    const ends =
      at === units.length ||
      mustEnd(line, at, bridged) ||
      tokenEndFeatures(line, at, from, lexicon).score(weights) >= 0;
    if (!ends) continue;
    tokens.push(tokenFrom(text, units.slice(from, at)));
    from = at;
  }
  return tokens;
}
