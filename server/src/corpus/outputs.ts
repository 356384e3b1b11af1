import { InputError } from "../errors.js";
import { joint } from "./layouts/inline.js";
import { endOfMarkup } from "./layouts/markup.js";
import { separatorBefore, splitSuffix } from "./layouts/suffixes.js";
import { quote } from "./tagset.js";

export interface TaggedForm {
  form: string;
  tag: string | undefined;
}

/** One line of `.tok`. */
export function toTok(tokens: readonly TaggedForm[]): string {
  const words = tokens.map(({ form, tag }) => {
    const markup = endOfMarkup(form, 0);
    const opensWithMarkup = markup > 0 && (markup < form.length || tag === undefined);
    if (opensWithMarkup || /\s/.test(form)) {
      const cause = opensWithMarkup ? "would be read as markup in .tok" : "holds a space, which .tok cannot";
      throw new InputError(`the form ${quote(form)} ${cause}; export tsv or conllu`);
    }
    if (tag === undefined) return form.replaceAll("/", "\\/");
    return `${form.replaceAll("\\/", "\\\\/")}${joint(form, "/")}${tag}`;
  });
  return `${words.join(" ")}\n`;
}

/** A form of prose as an untagged word of `.tok`. Dates and addresses keep their plain slashes, unless they end like a tag. */
export function toWord(form: string): string {
  if (!form.includes("/")) return form;
  const mayHaveTag =
    splitSuffix(form, "/") !== undefined ||
    /^\p{Lu}/u.test(form.slice(separatorBefore(form, form.length - 1, "/") + 1));
  return mayHaveTag || form.includes("\\/") ? form.replaceAll("/", "\\/") : form;
}

export function toTsv(tokens: readonly TaggedForm[]): string {
  return `${tokens.map(({ form, tag = "_" }) => `${cell(form)}\t${tag}\n`).join("")}\n`;
}

/** One sentence of CoNLL-U. It has no `sent_id`, which would make the output depend on how the input is sharded. */
export function toConllu(tokens: readonly TaggedForm[], column: "upos" | "xpos"): string {
  const rows = tokens.map(({ form, tag = "_" }, index) => {
    const tags = column === "upos" ? `${tag}\t_` : `_\t${tag}`;
    return `${index + 1}\t${cell(form)}\t_\t${tags}\t_\t_\t_\t_\t_\n`;
  });
  return `# text = ${tokens.map(({ form }) => form).join(" ")}\n${rows.join("")}\n`;
}

function cell(form: string): string {
  if (form.includes("\t")) throw new InputError(`the form ${quote(form)} holds a tab, which a column cannot`);
  return form;
}
