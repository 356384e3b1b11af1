import type { Format, Layout, LayoutName } from "../format.js";
import { columns } from "./columns.js";
import { conllu } from "./conllu.js";
import { tok } from "./tok.js";
import { webanno } from "./webanno.js";

export const LAYOUTS: Record<LayoutName, Layout> = { tok, columns, conllu, webanno };

export const LAYOUT_NAMES = Object.keys(LAYOUTS) as LayoutName[];

export function describeFormat(format: Format): string {
  return LAYOUTS[format.layout].describe(format);
}
