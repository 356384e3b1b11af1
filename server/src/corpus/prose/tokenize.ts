import { splitParagraphs, unwrap } from "./paragraphs.js";

/** Abbreviations that keep their full stop and do not end a sentence. */
const TITLES =
  "Mr|Mrs|Ms|Messrs|Dr|Drs|Prof|Rev|Hon|Gen|Col|Lt|Capt|Sgt|Maj|Sen|Rep|Gov|Pres|St|Mt|Ft|vs|v|cf|approx|viz";
/** Abbreviations that keep their full stop unless it also ends the sentence. */
const ABBREVIATIONS =
  "etc|Inc|Corp|Co|Ltd|Jr|Sr|Bros|Dept|Univ|Ave|Blvd|Rd|Fig|Vol|pp|ext|al|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|Tues|Thurs|Fri|Ph\\.D";

const LETTER = String.raw`[\p{L}\p{M}\p{N}]`;
/** Spans that are one token whatever the word rules of Unicode say. */
const WHOLE = new RegExp(
  [
    String.raw`(?<!${LETTER})(?:https?://|ftp://|mailto:|www\.)[^\s<>"]*[^\s<>".,;:!?)\]'’”]`,
    String.raw`(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*`,
    String.raw`(?<![\w.-])[\w-]{1,64}(?:\.[\w-]+)*\.(?:com|org|net|edu|gov|doc|xls|pdf|html?|jpg|txt)(?!\w)`,
    String.raw`(?<!${LETTER})(?:(?:${TITLES}|${ABBREVIATIONS})\.|(?:\p{L}\.){2,}|\p{Lu}\.(?= \p{Lu}))(?!\.\.)`,
    String.raw`(?<!${LETTER})(?:\d{1,4}(?:/\d{1,4}){1,2}|\d{1,2}(?::\d\d){1,2}|(?:\d{1,3}-){0,2}\d{3}-\d{4}|\d-\d{4})(?!\d)`,
    String.raw`(?<!${LETTER})(?:[Ee]|[Rr]e|[Cc]o|[Nn]on|[Aa]nti|[Pp]re|[Pp]ost|[Mm]id|[Ss]emi|[Mm]ulti|[Ee]x|[Uu]n|[Mm]is|[Cc]ounter|[Ii]nter|[Ss]ub|[Pp]ro|[Nn]eo)-\p{L}+`,
    String.raw`(?<!${LETTER})(?:[bw]/[co]?|['’]\d\ds?|['’](?:[sdm]|ll|re|ve|em))(?!${LETTER})`,
    String.raw`(?<!${LETTER})(?:\p{Lu}{1,3}&\p{Lu}{1,2}|\d+0['’]s|[Nn]o\.(?= \d)|US\$)(?!${LETTER})`,
    String.raw`(?<=&\p{Lu}{1,2})['’]s(?!${LETTER})`,
    String.raw`(?<!\S)(?:[:;=]-?[()DPp/]|<3|\^_?\^)(?!${LETTER})`,
    String.raw`[.!?]{2,}|-{2,}|={2,}|\*{2,}|_{2,}|~{2,}|<{2,}|>{2,}|\+{2,}|[$]{2,}`,
    "``|''|‘’|’’",
  ].join("|"),
  "gu",
);
const JOINED = [
  /^(.+)(n['’]t)$/i,
  /^(.+)(?<!\d0)(['’](?:[sdm]|ll|re|ve))$/i,
  /^(can)(not)$/i,
  /^(gon|wan)(na)$/i,
  /^(got)(ta)$/i,
  /^(do|does|did|is|was|are|ca|wo|would|could|should|have|has|ai)(nt)$/i,
  /^(i)(m|ve)$/i,
  /^(that|what)(s)$/i,
  /^(\d[\d.,]*)([ap]m|k|m|mm|cm|km|kg|ft|lbs?|oz|mb|gb|mph|hrs?|mins?|yrs?)$/i,
];
const CLINGING =
  /(?:\p{L}{2}|\d)(?:[,;]|[!?]{1,5})["”’)]?$|\p{L}(?:n['’]t|['’](?:ll|re|ve))$|^(?:I['’][md]|(?:[Ii]t|[Tt]hat|[Ss]?[Hh]e|[Ww]hat|[Tt]here|[Ll]et)['’]s)$/u;
const LONGEST_JOINED = 60;
const IS_ABBREVIATION = new RegExp(String.raw`^(?:${ABBREVIATIONS})\.$`);
const IS_TITLE = new RegExp(String.raw`^(?:${TITLES}|\p{Lu}|[Nn]o|e\.g|i\.e)\.$`, "u");

/** Made on first use, since loading their rules would slow the start of every command. */
const segmenters: Partial<Record<Unit, Intl.Segmenter>> = {};
type Unit = "word" | "sentence";

/** Splits prose into sentences of tokens, by the conventions of the English Web Treebank. */
export function tokenize(text: string): string[][] {
  return splitParagraphs(text).flatMap(unwrap).flatMap(tokenizeLine);
}

/** Whether a line of tokens reads as prose that nobody has tokenised: punctuation or clitics cling to its words. */
export function looksLikeProse(forms: readonly string[]): boolean {
  if (forms.length < 2 || forms.some((form) => /^[.,!?]+$|^n['’]t$/.test(form))) return false;
  if (forms.some((form) => CLINGING.test(form) && !/&#?\w+;|:\/\//.test(form))) return true;
  const last = forms[forms.length - 1].slice(-LONGEST_JOINED);
  return /[\p{L}\d)"”%]{2}\.+["”’)\]]?$/u.test(last) && tokensOf(last).length > 1;
}

function tokenizeLine(line: string): string[][] {
  const starts = new Set(segments("sentence", line).map(({ index }) => index));
  const result: string[][] = [];
  for (const { segment: form, index } of tokensOf(line)) {
    const before = result.at(-1)?.at(-1);
    if (before === undefined || (starts.has(index) && !IS_TITLE.test(before))) result.push([]);
    result[result.length - 1].push(...splitJoined(form));
  }
  for (const forms of result) {
    const last = forms[forms.length - 1];
    if (forms.length > 3 && IS_ABBREVIATION.test(last)) forms.splice(-1, 1, last.slice(0, -1), ".");
  }
  return result;
}

interface Piece {
  segment: string;
  index: number;
}

function tokensOf(line: string): Piece[] {
  const pieces: Piece[] = [];
  let done = 0;
  const addWordsUpTo = (end: number): void => {
    for (const { 0: run, index: runStart } of line.slice(done, end).matchAll(/\S+/g)) {
      const parts = /^[A-Za-z]+$/.test(run) ? [{ segment: run, index: 0 }] : segments("word", run);
      for (const { segment, index } of parts) pieces.push({ segment, index: done + runStart + index });
    }
  };
  for (const { 0: segment, index } of line.matchAll(WHOLE)) {
    addWordsUpTo(index);
    pieces.push({ segment, index });
    done = index + segment.length;
  }
  addWordsUpTo(line.length);
  return pieces;
}

function splitJoined(form: string): string[] {
  if (form.length > LONGEST_JOINED) return [form];
  for (const pattern of JOINED) {
    const parts = pattern.exec(form);
    if (parts) return [...splitJoined(parts[1]), parts[2]];
  }
  return [form];
}

/** Segments in windows, because the segmenter's time grows with the square of its input's length. */
function segments(granularity: Unit, text: string): Piece[] {
  // A fixed locale gives the same tokens on every machine.
  const segmenter = (segmenters[granularity] ??= new Intl.Segmenter("en", { granularity }));
  const WINDOW = 4096;
  const pieces: Piece[] = [];
  for (let from = 0, size = WINDOW; from < text.length;) {
    const found = Array.from(segmenter.segment(text.slice(from, from + size)), ({ segment, index }) => ({
      segment,
      index: from + index,
    }));
    // The window's end may have cut the last pieces short.
    const kept = from + size >= text.length ? found : found.slice(0, -2);
    for (const piece of kept) pieces.push(piece);
    from = found[kept.length]?.index ?? text.length;
    size = kept.length > 0 ? WINDOW : size * 2;
  }
  return pieces;
}
