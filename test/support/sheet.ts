/** The rows of a spot-check sheet as it is drawn, with their cells as they are spelt. */
export function rowsOf(sheet) {
  const [header, ...rows] = sheet
    .replace(/^\uFEFF|\n$/g, "")
    .split("\n")
    .map((line) => line.split("\t"));
  return rows.map((cells) => Object.fromEntries(header.map((name, index) => [name, cells[index]])));
}

export const sheetOf = (rows, separator = "\t", end = "\n") =>
  [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => cells.join(separator) + end).join("");
