/** The Universal Dependencies part-of-speech tags, each with a short gloss. */
export const UPOS = new Map(
  Object.entries({
    ADJ: "adjective",
    ADP: "preposition or postposition",
    ADV: "adverb",
    AUX: "auxiliary or copula",
    CCONJ: "coordinating conjunction",
    DET: "determiner",
    INTJ: "interjection",
    NOUN: "common noun",
    NUM: "numeral",
    PART: "particle",
    PRON: "pronoun",
    PROPN: "proper noun",
    PUNCT: "punctuation",
    SCONJ: "subordinating conjunction",
    SYM: "symbol",
    VERB: "verb",
    X: "other",
  }),
);

/** The Penn Treebank tags, with those added for web text. */
export const PENN = new Map(
  Object.entries({
    ADD: "web or e-mail address",
    AFX: "detached affix",
    CC: "coordinating conjunction",
    CD: "cardinal number",
    DT: "determiner",
    EX: "existential there",
    FW: "foreign word",
    GW: "part of a wrongly split word",
    HYPH: "hyphen",
    IN: "preposition or subordinator",
    JJ: "adjective",
    JJR: "comparative adjective",
    JJS: "superlative adjective",
    LS: "list marker",
    MD: "modal",
    NFP: "decorative punctuation",
    NN: "singular or mass noun",
    NNP: "singular proper noun",
    NNPS: "plural proper noun",
    NNS: "plural noun",
    PDT: "predeterminer",
    POS: "possessive ending",
    PRP: "personal pronoun",
    PRP$: "possessive pronoun",
    RB: "adverb",
    RBR: "comparative adverb",
    RBS: "superlative adverb",
    RP: "verb particle",
    SYM: "symbol",
    TO: "infinitive to",
    UH: "interjection",
    VB: "verb, base form",
    VBD: "verb, past tense",
    VBG: "verb, -ing form",
    VBN: "verb, past participle",
    VBP: "verb, present, not third singular",
    VBZ: "verb, present, third singular",
    WDT: "wh-determiner",
    WP: "wh-pronoun",
    WP$: "possessive wh-pronoun",
    WRB: "wh-adverb",
    XX: "unintelligible",
    $: "currency sign",
    ".": "sentence-final punctuation",
    ",": "comma",
    ":": "colon, semicolon or dash",
    "``": "opening quote",
    "''": "closing quote",
    "-LRB-": "opening bracket",
    "-RRB-": "closing bracket",
  }),
);

/** Tags that are also words or everyday abbreviations, as in `full/part` and `tape/CD`. */
export const ALSO_A_WORD = /^(?:[Pp]art|[Aa]dd|[Pp]os|ADD|CC|CD|EX|FW|GW|IN|LS|MD|POS|RP|TO|WP|XX|X)$/;
/** Brown and lower-case Penn tags that are no words, and the tags that open and continue an entity. */
export const UNMISTAKABLE =
  /^(?:(?:nnp?s?|jj[rst]?|vb[dgnpz]|prp|ppss|wdt|wrb|bedz|hv[dz])\$?|[a-z]{2,4}\$?-(?:tl|hl)|[BI]-[A-Z]{3,})$/;

export function looksLikeTag(text: string): boolean {
  return /^(?:\p{Lu}[\p{Lu}\d$+*:._=-]{0,23}|[BIESLU]-\S+)$/u.test(text) || PENN.has(text);
}

/** Whether a text is a tag of UPOS, Penn, Brown or an entity scheme, in either case. */
export function isWellKnownTag(text: string): boolean {
  if (UPOS.has(text) || PENN.has(text) || UNMISTAKABLE.test(text) || /^(?:O|[BIESLU]-[A-Z]\S*)$/.test(text))
    return true;
  const upper = text.toUpperCase();
  return UPOS.has(upper) && !ALSO_A_WORD.test(text) && text.length > 1;
}

/** The glosses that suit a tagset: none, unless most of its tags are UPOS or Penn tags. */
export function glossesFor(tags: readonly string[]): ReadonlyMap<string, string> {
  return (
    [UPOS, PENN].find((known) => tags.filter((tag) => known.has(tag)).length > 0.7 * tags.length) ?? new Map()
  );
}
