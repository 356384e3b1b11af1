// What the written tags of a corpus say of one file's, without any model.
import { ContextIndex, type CorpusFile } from "./contexts.js";
import { keyOf, type Passage, RADIUS, wordOf } from "./passage.js";
import { Entry, type Usage, WIDTH } from "./usage.js";

/** One of the tags that a word has in one context, and where it first stands. */
export interface Use {
  tag: string;
  count: number;
  /** Absent for the file that is judged. */
  file?: CorpusFile["file"];
  /** From 0. */
  line: number;
}

/** Another tag that the same words have in the same context. */
export interface Rival extends Use {
  /** How often they have the written one. */
  against: number;
}

/** It is plain data. */
export interface Evidence {
  /** The file's contexts in which the word has several tags, by `keyOf`. */
  conflicts: Map<string, Use[]>;
  /** Word w had the tag tags[rows[2r]] rows[2r + 1] times, for r from first[w] to first[w + 1] - 1. */
  counts: { words: string[]; tags: string[]; first: Int32Array; rows: Int32Array };
  /** Whether the corpus is the file alone. */
  isAlone: boolean;
}

/** By word in lower case, and then by tag. */
type TagCounts = Map<string, Map<string, number>>;

/** Files that others are compared with. Nothing is indexed until one is. */
export class Corpus {
  private index?: ContextIndex;
  private counts?: TagCounts;

  constructor(private readonly files: readonly CorpusFile[]) {}

  /** The file takes the place of the corpus's file of the same name. */
  evidenceFor(own: CorpusFile): Evidence {
    const isAlone = this.files.every((each) => isSame(each, own) || each.usage.entries.length === 0);
    const corpus = isAlone ? new Corpus([]) : this;
    return { conflicts: corpus.conflictsOf(own), counts: corpus.countsFor(own), isAlone };
  }

  conflictsOf(own: CorpusFile): Evidence["conflicts"] {
    const [index, others] = [new ContextIndex([own]), (this.index ??= new ContextIndex(this.files))];
    const conflicts: Evidence["conflicts"] = new Map();
    let uses: Use[] = [];
    const count = (file: CorpusFile, entry: number): void => {
      const { entries, tags } = file.usage;
      const tag = tags[entries[entry * WIDTH + Entry.tag]];
      const known = uses.find((use) => use.tag === tag);
      if (known) return void known.count++;
      const line = entries[entry * WIDTH + Entry.line];
      uses.push({ tag, count: 1, file: file === own ? undefined : file.file, line });
    };
    const countOther = (file: CorpusFile, entry: number): void =>
      void (!isSame(file, own) && count(file, entry));
    for (const place of index.contexts()) {
      uses = [];
      index.visit(index, place, count);
      others.visit(index, place, countOther);
      if (uses.length > 1) conflicts.set(keyOf(passageAt(own.usage, place)), uses);
    }
    return conflicts;
  }

  private countsFor(own: CorpusFile): Evidence["counts"] {
    const all = (this.counts ??= countTags(this.files.map(({ usage }) => usage)));
    const counts = countTags([own.usage]);
    const namesake = this.files.find((each) => isSame(each, own))?.usage;
    const replaced = countTags(namesake ? [namesake] : []);
    const tags = new Map<string, number>();
    const [first, rows] = [[0], [] as number[]];
    for (const [word, byTag] of counts) {
      for (const [tag, count] of all.get(word) ?? [])
        byTag.set(tag, (byTag.get(tag) ?? 0) + count - (replaced.get(word)?.get(tag) ?? 0));
      for (const [tag, count] of byTag) {
        if (!tags.has(tag)) tags.set(tag, tags.size);
        if (count > 0) rows.push(tags.get(tag)!, count);
      }
      first.push(rows.length / 2);
    }
    return {
      words: [...counts.keys()],
      tags: [...tags.keys()],
      first: Int32Array.from(first),
      rows: Int32Array.from(rows),
    };
  }
}

const wordNumbers = new WeakMap<Evidence, Map<string, number>>();

/** How often the corpus gave the form, in any casing, each tag. */
export function tagCountsIn(evidence: Evidence, form: string): { tag: string; count: number }[] {
  const { words, tags, first, rows } = evidence.counts;
  if (!wordNumbers.has(evidence)) wordNumbers.set(evidence, new Map(words.map((word, at) => [word, at])));
  const word = wordNumbers.get(evidence)!.get(wordOf(form));
  if (word === undefined) return [];
  return Array.from({ length: first[word + 1] - first[word] }, (_, index) => {
    const row = first[word] + index;
    return { tag: tags[rows[2 * row]], count: rows[2 * row + 1] };
  });
}

function isSame(a: CorpusFile, b: CorpusFile): boolean {
  return a.file.uri === b.file.uri;
}

function countTags(usages: readonly Usage[]): TagCounts {
  const counts: TagCounts = new Map();
  for (const { forms, tags, entries } of usages) {
    const byForm: Map<string, number>[] = new Array(forms.length);
    for (let at = 0; at < entries.length; at += WIDTH) {
      const form = entries[at + Entry.form];
      if (form === 0) continue;
      if (!byForm[form]) {
        const word = wordOf(forms[form]);
        counts.set(word, (byForm[form] = counts.get(word) ?? new Map()));
      }
      const tag = tags[entries[at + Entry.tag]];
      if (tag !== "") byForm[form].set(tag, (byForm[form].get(tag) ?? 0) + 1);
    }
  }
  return counts;
}

function passageAt({ forms, entries }: Usage, entry: number): Passage {
  const formAt = (at: number): string => forms[entries[at * WIDTH + Entry.form] ?? 0];
  const side = (direction: number): string[] => {
    const found: string[] = [];
    for (let at = entry + direction; found.length < RADIUS && formAt(at) !== ""; at += direction)
      found.push(formAt(at));
    return found;
  };
  return { before: side(-1).reverse(), form: formAt(entry), after: side(1) };
}
