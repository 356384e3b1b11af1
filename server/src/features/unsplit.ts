import type { TextEdit } from "vscode-languageserver";
import { tokenizeText } from "../corpus/prose/outputs.js";
import { looksLikeProse } from "../corpus/prose/tokenize.js";
import { read } from "../corpus/read.js";
import { cellOf, type Token } from "../corpus/sentence.js";
import type { Analysis, Work } from "../document/analysis.js";
import type { Segment } from "../document/document.js";
import { windowAround } from "../document/window.js";

/** A line of a file that has a sentence on each. Its tokens' offsets count from the start of its text. */
interface Line {
  first: Segment;
  last: Segment;
  text: string;
  tokens: Token[];
}

/** How many of the segments' lines are prose that nobody has split into tokens. */
export function* countUnsplit(analysis: Analysis, segments: Iterable<Segment>): Work<number> {
  let count = 0;
  for (const line of linesOf(analysis, segments)) {
    if (isProse(line)) count++;
    yield;
  }
  return count;
}

/** Splits the untagged prose among the segments' lines into sentences and tokens, with an edit for each paragraph. */
export function* splitProse(analysis: Analysis, segments: Iterable<Segment>): Work<TextEdit[]> {
  // A wrapped paragraph has lines that show no sign of being prose, so they go with their neighbours.
  const paragraphs: Line[][] = [];
  for (const line of linesOf(analysis, segments)) {
    if (isRaw(line)) {
      const open = paragraphs.at(-1);
      if (open && continues(open.at(-1)!, line)) open.push(line);
      else paragraphs.push([line]);
    }
    yield;
  }
  const edits: TextEdit[] = [];
  for (const paragraph of paragraphs) {
    if (paragraph.some(isProse)) edits.push(splitEdit(analysis, paragraph));
    yield;
  }
  return edits;
}

export function splitLine(analysis: Analysis, segment: Segment): TextEdit | undefined {
  const [line] = linesOf(analysis, [segment]);
  return line && isRaw(line) && isProse(line) ? splitEdit(analysis, [line]) : undefined;
}

function* linesOf({ document, tagging }: Analysis, segments: Iterable<Segment>): Generator<Line> {
  const { layout, multiline } = document.format;
  if (layout !== "tok" || multiline) return;
  let done = -1;
  for (const segment of segments) {
    if (segment.line === done) continue;
    done = segment.line;
    const parts = windowAround(document, segment, Infinity).segments;
    const text = parts.map((part) => part.text).join("");
    const [tokens] = read(text, document.format, tagging.tagset).sentences;
    if (tokens) yield { first: parts[0], last: parts.at(-1)!, text, tokens };
  }
}

/** Markup or a comment between two lines must stay where it is. */
function continues(before: Line, { first, text, tokens }: Line): boolean {
  return (
    before.last.index + 1 === first.index &&
    tokens[0].line === 0 &&
    !/>\s*$/.test(before.text) &&
    !/^\s*</.test(text)
  );
}

function isProse({ tokens }: Line): boolean {
  return looksLikeProse(tokens.map(({ form }) => form));
}

/** Whether a line has neither a tag nor punctuation that stands apart. */
function isRaw({ tokens }: Line): boolean {
  return tokens.every((token) => cellOf(token).start === cellOf(token).end && !/^[.,!?]+$/.test(token.form));
}

function splitEdit({ document }: Analysis, lines: Line[]): TextEdit {
  const [head, tail] = [lines[0], lines.at(-1)!];
  const prose = lines.map(({ text, tokens }) => text.slice(tokens[0].start, tokens.at(-1)!.end)).join("\n");
  const start = head.first.locator().positionAt(head.tokens[0].start);
  const end = tail.last
    .locator()
    .positionAt(tail.tokens.at(-1)!.end - tail.text.length + tail.last.text.length);
  const lineBreak = /\r\n|\r/.exec(document.segments[0].text)?.[0] ?? "\n";
  return { range: { start, end }, newText: tokenizeText(prose).trimEnd().replaceAll("\n", lineBreak) };
}
