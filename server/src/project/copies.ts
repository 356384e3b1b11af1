// Which sentences a model must not have learnt, so that no sentence learns from its copy in another file.
import type { Counts } from "../model/counts/counts.js";
import { countsWithout, taggedSentences } from "../model/counts/lessons.js";
import type { Teacher } from "./teachers.js";

/** Shorter sentences recur by chance, so they count as copies only between files that also share one this long. */
export const COPY_TOKENS = 5;
/** The `train` files share this many models for their copied sentences, since one each would cost files × tokens. */
export const COPY_GROUPS = 4;

/** The numbers of some sentences in each teacher. */
type Sentences = Map<Teacher, Set<number>>;

/** Files whose copies are all left out of one model. */
interface Group {
  members: Set<Teacher>;
  leftOut: Sentences;
  /** Each teacher's counts without those. */
  counts: Map<Teacher, Counts>;
}

/** What a file's copied sentences are tagged by. */
export interface WithoutCopies {
  fingerprints: Set<number>;
  lessons: Counts[];
  /** Those of the file's own that were left out too, as another file's copies. */
  unlearnt: Set<number>;
}

export class Copies {
  /** Where each tagged sentence stands, by its fingerprint. */
  private readonly places = new Map<number, { teacher: Teacher; sentence: number }[]>();
  private groups?: Group[];

  /** `members` are the `train` files that these teachers teach, tagged or not, in an order that never changes. */
  constructor(
    readonly teachers: readonly Teacher[],
    private readonly members: readonly Teacher[],
  ) {
    for (const teacher of teachers) {
      for (const sentence of taggedSentences(teacher.lessons)) {
        const fingerprint = teacher.lessons.fingerprints[sentence];
        const place = { teacher, sentence };
        if (!this.places.get(fingerprint)?.push(place)) this.places.set(fingerprint, [place]);
      }
    }
  }

  has(fingerprint: number): boolean {
    return this.places.has(fingerprint);
  }

  /** The lessons of some of the teachers without the copies of a file's sentences, if they have any. */
  without(
    name: string,
    fingerprints: Iterable<number>,
    teachers: readonly Teacher[],
  ): WithoutCopies | undefined {
    const copies = this.copiesOf(name, fingerprints);
    const copied = teachers.flatMap((teacher) => fingerprintsIn(copies, teacher));
    if (copied.length === 0) return undefined;
    const member = this.members.find((each) => each.name === name);
    const group = member && (this.groups ??= this.deal()).find(({ members }) => members.has(member));
    const lessons = teachers.map((teacher) => {
      const leftOut = group?.leftOut.get(teacher) ?? new Set();
      const more = [...(copies.get(teacher) ?? [])].filter((sentence) => !leftOut.has(sentence));
      if (!group || more.length > 0) return countsWithout(teacher.lessons, [...leftOut, ...more]);
      if (!group.counts.has(teacher)) group.counts.set(teacher, countsWithout(teacher.lessons, [...leftOut]));
      return group.counts.get(teacher)!;
    });
    const unlearnt = new Set(group && fingerprintsIn(group.leftOut, member));
    return { fingerprints: new Set(copied), lessons, unlearnt };
  }

  private copiesOf(name: string, fingerprints: Iterable<number>): Sentences {
    const copies: Sentences = new Map();
    for (const fingerprint of new Set(fingerprints)) {
      for (const { teacher, sentence } of this.places.get(fingerprint) ?? [])
        if (teacher.name !== name) add(copies, teacher, sentence);
    }
    for (const [teacher, sentences] of copies) {
      if ([...sentences].every((sentence) => teacher.lessons.lengths[sentence] < COPY_TOKENS))
        copies.delete(teacher);
    }
    return copies;
  }

  /**
   * A file goes to the group with which it shares the fewest sentences, since those are lost to both. Of a sentence that
   * only one member has, the group's model keeps that member's copy.
   */
  private deal(): Group[] {
    const groups = Array.from({ length: COPY_GROUPS }, (): Group => ({
      members: new Set(),
      leftOut: new Map(),
      counts: new Map(),
    }));
    for (const file of this.members) {
      const copies = [...this.copiesOf(file.name, file.lessons.fingerprints)].filter(
        ([{ isTrain }]) => isTrain,
      );
      if (copies.length === 0) continue;
      const lossIn = ({ members, leftOut }: Group): number =>
        copies.reduce(
          (sum, [teacher, { size }]) => sum + (members.has(teacher) ? size : 0),
          leftOut.get(file)?.size ?? 0,
        );
      const [best] = groups.toSorted((a, b) => lossIn(a) - lossIn(b) || a.members.size - b.members.size);
      best.members.add(file);
      for (const [teacher, sentences] of copies)
        for (const sentence of sentences) add(best.leftOut, teacher, sentence);
    }
    return groups;
  }
}

function add(sentences: Sentences, teacher: Teacher, sentence: number): void {
  if (!sentences.get(teacher)?.add(sentence)) sentences.set(teacher, new Set([sentence]));
}

function fingerprintsIn(sentences: Sentences, teacher: Teacher): number[] {
  return Array.from(sentences.get(teacher) ?? [], (sentence) => teacher.lessons.fingerprints[sentence]);
}
