import { InputError } from "../errors.js";
import { joint } from "./inline.js";

export interface TaggedForm {
  form: string;
  tag: string | undefined;
}

/** One line of `.tok`. */
export function toTok(tokens: readonly TaggedForm[]): string {
  const words = tokens.map(({ form, tag }) => {
    if (/\s/.test(form)) {
      throw new InputError(
        `the form ${JSON.stringify(form)} holds a space, which .tok cannot; export tsv or conllu`,
      );
    }
    if (tag === undefined) return form.replaceAll("/", "\\/");
    return `${form.replaceAll("\\/", "\\\\/")}${joint(form, "/")}${tag}`;
  });
  return `${words.join(" ")}\n`;
}

export function toTsv(tokens: readonly TaggedForm[]): string {
  return `${tokens.map(({ form, tag = "_" }) => `${form}\t${tag}\n`).join("")}\n`;
}

/** One sentence of CoNLL-U. It has no `sent_id`, which would make the output depend on how the input is sharded. */
export function toConllu(tokens: readonly TaggedForm[], column: "upos" | "xpos"): string {
  const rows = tokens.map(({ form, tag = "_" }, index) => {
    const tags = column === "upos" ? `${tag}\t_` : `_\t${tag}`;
    return `${index + 1}\t${form}\t_\t${tags}\t_\t_\t_\t_\t_\n`;
  });
  return `# text = ${tokens.map(({ form }) => form).join(" ")}\n${rows.join("")}\n`;
}
