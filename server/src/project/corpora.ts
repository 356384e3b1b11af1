// What a file's written tags are compared with: itself, and the project's `train` files.
import { dirname, isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { forEachSentence } from "../corpus/read.js";
import type { Token } from "../corpus/sentence.js";
import type { Tagset } from "../corpus/tagset.js";
import type { CorpusFile } from "../tagger/evidence/contexts.js";
import { Corpus, type Evidence } from "../tagger/evidence/corpus.js";
import { type Usage, UsageBuilder } from "../tagger/evidence/usage.js";
import { annotatorsOf, areApart } from "./annotators.js";
import { pathFrom, type Project } from "./project.js";
import { batchesOf, type Source } from "./source.js";

/** A corpus for each annotator, since none may see another's tags. */
export class Corpora {
  private readonly known = new Map<string, Corpus>();

  constructor(
    private readonly project: Project | undefined,
    private readonly files: readonly { name: string; usage: Usage }[],
  ) {}

  has(name: string): boolean {
    return this.files.some((file) => file.name === name);
  }

  evidenceFor(name: string, usage: Usage): Evidence | undefined {
    return usage.entries.length === 0 ? undefined : this.corpusOf(name).evidenceFor(this.named(name, usage));
  }

  conflictsOf(name: string, usage: Usage): Evidence["conflicts"] {
    return this.corpusOf(name).conflictsOf(this.named(name, usage));
  }

  private corpusOf(name: string): Corpus {
    const own = annotatorsOf(this.project, name);
    if (!this.known.has(String(own))) {
      const seen = this.files.filter((file) => !areApart(own, annotatorsOf(this.project, file.name)));
      this.known.set(String(own), new Corpus(seen.map((file) => this.named(file.name, file.usage))));
    }
    return this.known.get(String(own))!;
  }

  private named(name: string, usage: Usage): CorpusFile {
    if (!isAbsolute(name)) return { file: { uri: name, label: name }, usage };
    const label = pathFrom(dirname(this.project?.path ?? name), name);
    return { file: { uri: pathToFileURL(name).href, label }, usage };
  }
}

/** Lines that cannot be read are left to whoever reads the file for its findings. */
export async function readUsage(source: Source, tagset: Tagset): Promise<Usage> {
  const builder = new UsageBuilder();
  for await (const { text, format, line } of batchesOf(source, tagset)) {
    const add = (tokens: Token[]): void => builder.add(builder.encode(tokens), line - 1);
    forEachSentence(text, format, tagset, add, () => {});
  }
  return builder.finish();
}
