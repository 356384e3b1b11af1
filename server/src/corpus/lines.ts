import type { Format, LineKind } from "./format.js";
import { LAYOUTS } from "./layouts/layouts.js";
import { kindOfMark } from "./markup.js";
import { forEachLine } from "./scan.js";

/** Calls `visit` with the kind and the range of each line of a file, or of a part that starts with a sentence or a row. */
export function classifyLines(
  text: string,
  format: Format,
  visit: (kind: LineKind, start: number, end: number, line: number) => void,
): void {
  const { heading = "", comments } = format;
  const headingEnd = text.startsWith(heading) ? heading.length : 0;
  // Files that were joined repeat their header.
  const header = heading.slice(heading.search(/[^\r\n]*$/)).trim();
  const classify = LAYOUTS[format.layout].classifier(format);
  let isFirst = true;
  forEachLine(text, (start, end, line) => {
    const isHeading = start < headingEnd || (header !== "" && text.slice(start, end).trim() === header);
    const kind = isHeading
      ? "skip"
      : (kindOfMark(text, start, end, comments) ?? classify(text, start, end, isFirst));
    if (kind !== "skip") isFirst = kind === "break";
    visit(kind, start, end, line);
  });
}
