/**
 * CoNLL-U from sentences written as prose, in which `|` parts tokens that touch, `~` is a space inside a word,
 * and `du{de,le}` is a multiword token.
 */
export function treebankOf(sentences: string[], { hasText = true, joint = " " } = {}): string {
  const row = (id, form, upos, misc) => `${id}\t${form}\t_\t${upos}\t_\t_\t_\t_\t_\t${misc}\n`;
  const tagOf = (form) => (/\p{L}/u.test(form) ? "X" : "PUNCT");
  return sentences
    .map((sentence, number) => {
      let [id, rows, text] = [0, "", ""];
      for (const [, written, parts, end] of `${sentence}${joint || "|"}`.matchAll(
        /([^ |{]+)(?:{(.*?)})?([ |])/g,
      )) {
        const [form, words] = [written.replaceAll("~", " "), parts?.split(",") ?? []];
        const misc = end === "|" ? "SpaceAfter=No" : "_";
        rows += parts
          ? row(`${id + 1}-${id + words.length}`, form, "_", misc)
          : row(++id, form, tagOf(form), misc);
        for (const word of words) rows += row(++id, word, tagOf(word), "_");
        text += form + end.replace("|", "");
      }
      return `# sent_id = ${number + 1}\n${hasText ? `# text = ${text.trim()}\n` : ""}${rows}\n`;
    })
    .join("");
}

const NOUNS = "port marché village jardin moulin château bateau chemin lac pont four bois".split(" ");
const VERBS = "chante parle marche danse dort rêve".split(" ");

/** A small French treebank. `des` is two words after a noun, and one after a verb. */
export const FRENCH = NOUNS.flatMap((noun, at) => [
  `Le chat du{de,le} ${noun} ${VERBS[at % 6]}|.`,
  `Elle voit des ${noun}s|, puis l'|eau|.`,
  `Au{À,le} ${noun}|, M. Roux a payé ${at + 2}~500 euros|.`,
  `Le toit des{de,les} ${noun}s est|-il "|haut|" ?`,
  `Il va au{à,le} ${noun} (|le ${at + 1},5|)|.`,
]);

/** Why CoNLL-U is not well formed: its numbers, ranges, text, sentence ids and any trees. */
export function faultsIn(conllu: string): string[] {
  const faults: string[] = [];
  const names = new Set<string>();
  for (const block of conllu.split(/(?:\r?\n){2}/).filter(Boolean)) {
    const check = (holds: unknown, fault: string) => holds || faults.push(`${fault} in\n${block}`);
    const lines = block.split(/\r?\n/).filter(Boolean);
    const valuesOf = (key) =>
      lines.filter((line) => line.startsWith(`# ${key} = `)).map((line) => line.slice(key.length + 5));
    const [[name, ...otherNames], [text, ...otherTexts]] = [valuesOf("sent_id"), valuesOf("text")];
    check(name && !names.has(name) && otherNames.length + otherTexts.length === 0, "sent_id or text twice");
    names.add(name);
    const rows = lines.slice(lines.findIndex((line) => line[0] !== "#")).map((line) => line.split("\t"));
    let [word, empty, rangeEnd, rest] = [0, 0, 0, text ?? ""];
    for (const cells of rows) {
      const [id, form] = cells;
      check(
        cells.length === 10 && cells.every((cell) => cell && cell === cell.trim() && !/\s\s/.test(cell)),
        "cells",
      );
      if (id.includes(".")) {
        check(id === `${word}.${++empty}`, "empty node");
        continue;
      }
      const [first, last] = id.split("-").map(Number);
      check(first === word + 1 && (!last || (last > first && first > rangeEnd && !/\s/.test(form))), "id");
      const isSpaced = !cells[9]?.split("|").includes("SpaceAfter=No");
      if (first <= rangeEnd) check(isSpaced, "SpaceAfter inside a range");
      else {
        check(rest.startsWith(form), "text");
        rest = rest.slice(form.length);
        check(rest === "" || /^\s/.test(rest) === isSpaced, "SpaceAfter");
        rest = rest.trimStart();
      }
      if (last) rangeEnd = last;
      else [word, empty] = [first, 0];
    }
    check(rest === "" && rangeEnd <= word && word > 0, "end");

    const nodes = rows.filter(([id]) => !id.includes("-"));
    const words = nodes.filter(([id]) => !id.includes("."));
    const reachesAll = (some: string[][], headsOf: (cells: string[]) => string[]) => {
      const reached = new Set(["0"]);
      for (const head of reached)
        for (const cells of some) if (headsOf(cells).includes(head)) reached.add(cells[0]);
      return (
        reached.size > some.length &&
        some.every((cells) => headsOf(cells).every((head) => reached.has(head) && head !== cells[0]))
      );
    };
    if (words.some((cells) => cells[6] !== "_")) {
      check(words.filter((cells) => cells[6] === "0").length === 1, "roots");
      check(
        words.every((cells) => (cells[6] === "0") === (cells[7] === "root") && cells[7] !== "_"),
        "DEPREL",
      );
      check(
        reachesAll(words, (cells) => [cells[6]]),
        "tree",
      );
    }
    if (nodes.some((cells) => cells[8] !== "_")) {
      const headsOf = (cells) => cells[8].split("|").map((edge) => edge.split(":")[0]);
      check(reachesAll(nodes, headsOf), "graph");
      for (const cells of nodes) {
        const edges = cells[8].split("|");
        check(
          new Set(edges).size === edges.length &&
            edges.every((edge) => edge.startsWith("0:") === edge.endsWith(":root")),
          "DEPS",
        );
        check(
          headsOf(cells).every((head, at, heads) => at === 0 || Number(heads[at - 1]) <= Number(head)),
          "order of DEPS",
        );
      }
    }
  }
  return faults;
}
