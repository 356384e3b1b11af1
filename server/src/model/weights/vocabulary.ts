import { mayFollow, type Scheme, spanTag } from "../../corpus/spans.js";
import { grown, OPEN } from "../../hmm/lattice.js";
import { BOUNDARY, FIRST_TAG } from "../counts/counts.js";
import { addCounts, idOf } from "../counts/lexicon.js";
import type { Statistics } from "../counts/statistics.js";
import { Casing, detached, spell, type Spelling } from "../counts/words.js";
import type { TrainedData } from "../trained-data.js";
import type { Describe } from "./describe.js";
import { Emissions } from "./emissions.js";
import { type Level, Neighbours } from "./neighbours.js";
import type { Smoothing } from "./smoothing.js";

/** A word that is ready for the lattice. */
export interface Entry {
  /** The key's number: 0 for the sentence boundary, -1 for an unseen word. */
  id: number;
  /** Its candidate tags are the vocabulary's nodes first .. first + size - 1. */
  first: number;
  size: number;
  casing: number;
  groups: number[];
}

/** A form that was met, with its entries for where its case is telling and for where it is not. */
interface Form extends Spelling {
  sure: Entry | undefined;
  unsure: Entry | undefined;
}

/** How far into a sentence that opens in lower case we expect names without capitals. */
const CASELESS_TOKENS = 32;
/** The cache is emptied when it passes one of these. */
const MAX_FORMS = 65_536;
const MAX_CHARACTERS = 2 ** 22;
const MAX_NODES = 2 ** 19;
const MAX_ROWS = 2 ** 17;
const MAX_ROW_CELLS = 2 ** 24;

/** Works out each form's candidate tags and their weights when it is first met, and keeps a bounded cache of them. */
export class Vocabulary {
  /** [nodes] */
  codes = new Int32Array(1024);
  /** [nodes] Emission weights. */
  weights = new Float32Array(1024);
  /** [nodes] Smoothed counts. */
  masses = new Float64Array(1024);
  /** [nodes] Offsets into the rows of `next` and of `previous`. */
  nextRows = new Int32Array(1024);
  previousRows = new Int32Array(1024);
  readonly next: Neighbours;
  readonly previous: Neighbours;
  boundary: Entry;
  private nodes = 0;
  private characters = 0;
  private readonly forms = new Map<string, Form>();
  /** Entries with confirmed or wanted tags added that are not among the word's candidates. */
  private readonly widenedEntries = new Map<string, Entry>();
  private readonly scheme: Scheme;
  private readonly smoothing: Smoothing;
  private readonly emissions: Emissions;
  /** Whether a sentence may open at the next token. */
  private opens = true;
  /** For how many more tokens the text counts as written without capitals. */
  private caselessTokens = 0;

  constructor(
    { counts: { tags }, scheme, smoothing, taught }: TrainedData,
    private readonly statistics: Statistics,
    private readonly describe: Describe,
  ) {
    this.scheme = scheme;
    this.smoothing = smoothing;
    const { shares } = statistics;
    const { transitionPower, classBackoff, shapePower, endingPower, wordBackoff } = smoothing;
    const roles = [undefined, undefined, ...tags].map(spanTag);
    const side = (name: "next" | "previous", basePower: number): Level[] =>
      [
        { backoff: 1, power: basePower },
        { backoff: classBackoff, power: shapePower },
        { backoff: classBackoff, power: endingPower },
        { backoff: wordBackoff, power: smoothing[`${name}Power`] },
      ].map(({ backoff, power }, level) => ({ backoff, power, table: statistics[name][level] }));
    const flattened = shares.map((share) => share ** transitionPower);
    this.next = new Neighbours(side("next", transitionPower), shares, (code, beside) =>
      mayFollow(scheme, roles[code], roles[beside]) ? flattened[beside] : 0,
    );
    this.previous = new Neighbours(side("previous", 0), shares, () => 1);
    this.emissions = new Emissions(statistics, smoothing, taught);
    this.boundary = this.addBoundary();
  }

  startSequence(): void {
    this.opens = true;
    this.caselessTokens = 0;
  }

  /** Empties a full cache, and says whether it did. Entries from before the call must not be used after it. */
  tidy(): boolean {
    const maxCells = Math.min(MAX_ROW_CELLS, MAX_ROWS * this.statistics.shares.length);
    const hasRoom = this.forms.size < MAX_FORMS && this.characters < MAX_CHARACTERS && this.nodes < MAX_NODES;
    if (hasRoom && Math.max(this.next.cells, this.previous.cells) < maxCells) return false;
    for (const cache of [this.forms, this.widenedEntries, this.next, this.previous]) cache.clear();
    this.nodes = this.characters = 0;
    this.boundary = this.addBoundary();
    return true;
  }

  /** The entry for the sequence's next token. */
  advance(text: string, confirmed: number, wanted?: readonly number[]): Entry {
    const form = this.forms.get(text) ?? this.addForm(detached(text));
    if (form.casing !== Casing.Lower) this.caselessTokens = 0;
    else if (this.opens && form.isSmall && this.statistics.lexicon.capitalOdds > 0)
      this.caselessTokens = CASELESS_TOKENS;
    const isUnsure = form.isSmall ? this.caselessTokens > 0 : this.opens && form.casing === Casing.Capital;
    this.opens = form.closes;
    if (this.caselessTokens > 0) this.caselessTokens--;
    const entry = isUnsure
      ? (form.unsure ??= this.compile(form, true))
      : (form.sure ??= this.compile(form, false));
    if (confirmed === OPEN && !wanted) return entry;
    const added = [confirmed, ...(wanted ?? [])].filter(
      (tag) => tag !== OPEN && this.nodeOf(entry, tag + FIRST_TAG) < 0,
    );
    if (added.length === 0) return entry;
    const name = `${entry.first} ${added.join()}`;
    let widened = this.widenedEntries.get(name);
    if (!widened) this.widenedEntries.set(name, (widened = this.compile(form, isUnsure, added)));
    return widened;
  }

  /** The entry's node for a tag, or -1. */
  nodeOf({ first, size }: Entry, code: number): number {
    for (let node = first; node < first + size; node++) if (this.codes[node] === code) return node;
    return -1;
  }

  /** The factor by which the word's weight for a tag changes when `times` of its observations are forgotten. */
  forget(entry: Entry, code: number, times: number): number {
    const counts = this.emissions.masses.fill(0);
    addCounts(this.statistics.lexicon, entry.id, entry.casing, counts);
    const mass = this.masses[this.nodeOf(entry, code)];
    return (1 - Math.min(times, counts[code - FIRST_TAG]) / mass) ** this.smoothing.emissionPower;
  }

  private addForm(text: string): Form {
    const { key, casing, isSmall, closes } = spell(text, (key) => idOf(this.statistics.lexicon, key) > 0);
    this.characters += text.length;
    const form: Form = { key, casing, isSmall, closes, sure: undefined, unsure: undefined };
    this.forms.set(text, form);
    return form;
  }

  private compile(spelling: Spelling, isUnsure: boolean, added?: readonly number[]): Entry {
    const { emissions } = this;
    const word = this.describe(spelling, isUnsure);
    emissions.load(word);
    // In a span tagset, a cut could leave a confirmed tag with no legal neighbour.
    const keepsAll = this.scheme !== "none";
    const first = this.nodes;
    for (let tag = 0; tag < emissions.masses.length; tag++) {
      if (keepsAll || emissions.isCandidate(tag) || added?.includes(tag)) {
        this.addNode(word.groups, tag + FIRST_TAG, emissions.weight(tag), emissions.masses[tag]);
      }
    }
    return { id: word.id, first, size: this.nodes - first, casing: word.casing, groups: word.groups };
  }

  private addBoundary(): Entry {
    const groups = [0, -1, -1, -1];
    this.addNode(groups, BOUNDARY, 1, 1);
    return { id: 0, first: this.nodes - 1, size: 1, casing: Casing.Lower, groups };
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
