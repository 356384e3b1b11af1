import { grown, OPEN } from "../hmm/lattice.js";
import { BOUNDARY, FIRST_TAG } from "./counts.js";
import { addCounts, idOf, totalOf } from "./lexicon.js";
import { type Level, Neighbours } from "./neighbours.js";
import type { Smoothing } from "./smoothing.js";
import { groupsOf, type Statistics } from "./statistics.js";
import { mayFollow, type Scheme, spanTag } from "./tags.js";
import { Casing, casingAt, detached, spell } from "./words.js";

/** A word that is ready for the lattice. */
export interface Entry {
  /** The key's number: 0 for the sentence boundary, -1 for an unseen word. */
  id: number;
  casing: number;
  closes: boolean;
  groups: number[];
  /** Its candidate tags are the vocabulary's nodes first .. first + size - 1. */
  first: number;
  size: number;
}

/** Sets `into` to q(tag | word). */
export type Guess = (key: string, id: number, casing: number, into: Float64Array) => void;

/** A word's candidates are the tags within this share of its best p(t | w). */
const CUT = 1 / 1000;
const MAX_CANDIDATES = 64;
const MAX_ENTRIES = 100_000;
const MAX_ROW_CELLS = 4_000_000;

/** Works out each form's candidate tags and their weights when it is first met, and keeps a bounded cache of them. */
export class Vocabulary {
  /** [nodes] */
  codes = new Int32Array(1024);
  /** [nodes] Emission weights. */
  weights = new Float64Array(1024);
  /** [nodes] Offsets into the rows of `next` and of `previous`. */
  nextRows = new Int32Array(1024);
  previousRows = new Int32Array(1024);
  readonly next: Neighbours;
  readonly previous: Neighbours;
  boundary: Entry;
  /** [nodes] count(w, t) + α · q(t | w). */
  private masses = new Float64Array(1024);
  private nodes = 0;
  private readonly entries = new Map<string, Entry>();
  private readonly openingEntries = new Map<string, Entry>();
  /** Entries with a confirmed tag added that is not among the word's candidates. */
  private readonly widenedEntries = new Map<string, Entry>();
  private readonly guessed: Float64Array;
  private readonly counted: Float64Array;

  constructor(
    tags: readonly string[],
    private readonly scheme: Scheme,
    private readonly smoothing: Smoothing,
    private readonly statistics: Statistics,
    private readonly guess: Guess,
  ) {
    const { shares } = statistics;
    const { transitionPower, classBackoff, shapePower } = smoothing;
    const roles = [undefined, undefined, ...tags].map(spanTag);
    const side = (name: "next" | "previous", basePower: number): Level[] =>
      [
        { backoff: 1, power: basePower },
        { backoff: classBackoff, power: shapePower },
        { backoff: classBackoff, power: smoothing[`${name}EndingPower`] },
        { backoff: smoothing[`${name}Backoff`], power: smoothing[`${name}Power`] },
      ].map((level, index) => ({ ...level, table: statistics[name][index] }));
    this.next = new Neighbours(side("next", transitionPower), shares, (code, beside) =>
      mayFollow(scheme, roles[code], roles[beside]) ? shares[beside] ** transitionPower : 0,
    );
    this.previous = new Neighbours(side("previous", 0), shares, () => 1);
    this.guessed = new Float64Array(tags.length);
    this.counted = new Float64Array(tags.length);
    this.boundary = this.addBoundary();
  }

  /** Empties a full cache. Entries from before the call must not be used after it. */
  tidy(): void {
    const caches = this.entries.size + this.openingEntries.size + this.widenedEntries.size;
    if (caches < MAX_ENTRIES && this.next.used < MAX_ROW_CELLS) return;
    for (const cache of [this.entries, this.openingEntries, this.widenedEntries, this.next, this.previous]) {
      cache.clear();
    }
    this.nodes = 0;
    this.boundary = this.addBoundary();
  }

  entry(form: string, opens: boolean, confirmed: number): Entry {
    const cache = opens ? this.openingEntries : this.entries;
    let entry = cache.get(form);
    if (!entry) cache.set(detached(form), (entry = this.compile(form, opens, OPEN)));
    if (confirmed === OPEN || this.nodeOf(entry, confirmed + FIRST_TAG) >= 0) return entry;
    const name = `${entry.first} ${confirmed}`;
    let widened = this.widenedEntries.get(name);
    if (!widened) this.widenedEntries.set(name, (widened = this.compile(form, opens, confirmed)));
    return widened;
  }

  /** The factor by which the word's weight for a tag changes when `times` of its observations are forgotten. */
  forget(entry: Entry, code: number, times: number): number {
    const count = this.counted.fill(0);
    addCounts(this.statistics.lexicon, entry.id, entry.casing, count);
    const mass = this.masses[this.nodeOf(entry, code)];
    return (1 - Math.min(times, count[code - FIRST_TAG]) / mass) ** this.smoothing.emissionPower;
  }

  private nodeOf({ first, size }: Entry, code: number): number {
    for (let node = first; node < first + size; node++) if (this.codes[node] === code) return node;
    return -1;
  }

  private compile(form: string, opens: boolean, confirmed: number): Entry {
    const { statistics, smoothing, guessed, counted: masses } = this;
    const spelling = spell(form);
    const { key, closes } = spelling;
    const casing = casingAt(spelling.casing, opens);
    const id = key === "" ? -1 : idOf(statistics.lexicon, key);
    const count = addCounts(statistics.lexicon, id, casing, masses.fill(0));
    const guessCount =
      totalOf(statistics.lexicon, id) > count ? smoothing.casedGuessCount : smoothing.guessCount;
    this.guess(key, id, casing, guessed);
    if (count > 0) {
      let sum = 0;
      for (let tag = 0; tag < masses.length; tag++) sum += guessed[tag] **= smoothing.guessPower;
      for (let tag = 0; tag < masses.length; tag++) guessed[tag] /= sum;
    }
    let best = 0;
    for (let tag = 0; tag < masses.length; tag++)
      best = Math.max(best, (masses[tag] += guessCount * guessed[tag]));

    // In a span tagset, a cut could leave a confirmed tag with no legal neighbour.
    let floor = this.scheme === "none" ? best * CUT : 0;
    if (floor > 0 && masses.length > MAX_CANDIDATES) {
      const passing = masses.filter((mass) => mass >= floor);
      if (passing.length > MAX_CANDIDATES) floor = passing.sort()[passing.length - MAX_CANDIDATES];
    }
    const groups = groupsOf(statistics, key, id, casing);
    const first = this.nodes;
    const power = count > 0 ? smoothing.emissionPower : smoothing.unseenPower;
    for (let tag = 0; tag < masses.length; tag++) {
      if (masses[tag] < floor && tag !== confirmed) continue;
      const ratio = masses[tag] / (count + guessCount) / statistics.shares[tag + FIRST_TAG];
      this.addNode(groups, tag + FIRST_TAG, Math.exp(power * Math.log(ratio)), masses[tag]);
    }
    return { id, casing, closes, groups, first, size: this.nodes - first };
  }

  private addBoundary(): Entry {
    const groups = [0, -1, -1, -1];
    this.addNode(groups, BOUNDARY, 1, 1);
    return { id: 0, casing: Casing.Lower, closes: true, groups, first: this.nodes - 1, size: 1 };
  }

  private addNode(groups: number[], code: number, weight: number, mass: number): void {
    const node = this.nodes++;
    if (node === this.codes.length) {
      this.codes = grown(this.codes, this.nodes);
      this.weights = grown(this.weights, this.nodes);
      this.masses = grown(this.masses, this.nodes);
      this.nextRows = grown(this.nextRows, this.nodes);
      this.previousRows = grown(this.previousRows, this.nodes);
    }
    this.codes[node] = code;
    this.weights[node] = weight;
    this.masses[node] = mass;
    this.nextRows[node] = this.next.row(groups, code);
    this.previousRows[node] = this.previous.row(groups, code);
  }
}
