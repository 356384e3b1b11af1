import type { Forms } from "../../corpus/forms.js";
import { mayFollow, type Scheme, spanTag } from "../../corpus/spans.js";
import type { Lattice } from "../../hmm/lattice.js";
import { BOUNDARY, FIRST_TAG } from "../counts/counts.js";
import { addCounts, idOf } from "../counts/lexicon.js";
import type { Statistics } from "../counts/statistics.js";
import { Casing, spell, type Spelling } from "../counts/words.js";
import { setBoundaryTraits, type SetTraits } from "../second-pass/traits.js";
import type { TrainedData } from "../trained-data.js";
import { Arena } from "./arena.js";
import type { Describe } from "./describe.js";
import { Emissions } from "./emissions.js";
import { Entry, groupsAt, Node, nodeOf } from "./entry.js";
import { Form, FormTable } from "./form-table.js";
import { type Level, Neighbours } from "./neighbours.js";
import type { Smoothing } from "./smoothing.js";

/** What a form says of the case of the text, as bits. */
const enum Sign {
  Lower = 1,
  Small = 2,
  Capital = 4,
  Closes = 8,
  /** Set for every form, so that 0 marks a new one. */
  Spelt = 16,
}

/** How far into a sentence that opens in lower case we expect names without capitals. */
const CASELESS_TOKENS = 32;
/** The cache is emptied when it passes one of these. */
const MAX_RECORD_CELLS = 2 ** 22 - 2 ** 16;
const MAX_ROWS = 2 ** 17;
const MAX_ROW_CELLS = 2 ** 24;

/** Works out each form's candidate tags and their weights when it is first met, and keeps a bounded cache of them. */
export class Vocabulary {
  /** Holds the forms and their entries. */
  readonly arena = new Arena();
  readonly next: Neighbours;
  readonly previous: Neighbours;
  private boundary: number;
  private readonly forms = new FormTable(this.arena);
  private readonly isKey = (key: string): boolean => idOf(this.statistics.lexicon, key) > 0;
  /** Entries with confirmed or wanted tags added that are not among the word's candidates. */
  private readonly widenedEntries = new Map<string, number>();
  /** [tags] The candidates of the word that is being compiled. */
  private readonly candidates: Int32Array;
  private readonly scheme: Scheme;
  private readonly smoothing: Smoothing;
  private readonly emissions: Emissions;
  /** That of a form which has got its signs, and has no entry yet. */
  private newest: Spelling | undefined;

  constructor(
    { counts: { tags }, scheme, smoothing, taught }: TrainedData,
    private readonly statistics: Statistics,
    private readonly describe: Describe,
    private readonly setTraits: SetTraits,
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
    this.next = new Neighbours(Node.NextRow, side("next", transitionPower), shares, (code, beside) =>
      mayFollow(scheme, roles[code], roles[beside]) ? flattened[beside] : 0,
    );
    this.previous = new Neighbours(Node.PreviousRow, side("previous", 0), shares, () => 1);
    this.candidates = new Int32Array(tags.length);
    this.emissions = new Emissions(statistics, smoothing, taught);
    this.boundary = this.addBoundary();
  }

  /** Empties a full cache, and says whether it did. Entries from before the call must not be used after it. */
  tidy(): boolean {
    const maxCells = Math.min(MAX_ROW_CELLS, MAX_ROWS * this.statistics.shares.length);
    if (this.arena.used < MAX_RECORD_CELLS && Math.max(this.next.cells, this.previous.cells) < maxCells)
      return false;
    for (const cache of [this.arena, this.forms, this.widenedEntries, this.next, this.previous])
      cache.clear();
    this.boundary = this.addBoundary();
    return true;
  }

  /** Sets the entry of each column of the sentence's lattice. */
  lookUp(forms: Forms, entries: Int32Array): void {
    const { count } = forms;
    const hasCapitals = this.statistics.lexicon.capitalOdds > 0;
    this.forms.find(forms, entries);
    // Whether a sentence may open at the next token, and for how many more the text counts as written without capitals.
    let opens = true;
    let caselessTokens = 0;
    for (let token = 0; token < count; token++) {
      const form = entries[token + 1];
      const signs = this.arena.ints[form + Form.Signs] || this.addSigns(form, forms, token);
      const isSmall = (signs & Sign.Small) !== 0;
      if ((signs & Sign.Lower) === 0) caselessTokens = 0;
      else if (opens && isSmall && hasCapitals) caselessTokens = CASELESS_TOKENS;
      const isUnsure: boolean = isSmall ? caselessTokens > 0 : opens && (signs & Sign.Capital) !== 0;
      opens = (signs & Sign.Closes) !== 0;
      if (caselessTokens > 0) caselessTokens--;
      entries[token + 1] =
        this.arena.ints[form + (isUnsure ? Form.UnsureEntry : Form.Entry)] ||
        this.addEntry(form, forms, token, isUnsure);
    }
    entries[0] = entries[count + 1] = this.boundary;
  }

  /** The form's entry, with tags that it lacks added to its candidates. */
  widened(entry: number, form: string, added: readonly number[]): number {
    const name = `${entry} ${added.join()}`;
    const isUnsure = this.arena.ints[entry + Entry.IsUnsure] === 1;
    if (!this.widenedEntries.has(name))
      this.widenedEntries.set(name, this.compile(spell(form, this.isKey), isUnsure, added));
    return this.widenedEntries.get(name)!;
  }

  /** Adds an entry's column, which is entered through `block`. */
  addColumn(lattice: Lattice, entry: number, block: number): void {
    const { ints, floats } = this.arena;
    const size = ints[entry + Entry.Size];
    const first = lattice.addColumn(size, block);
    const { tags, weights, openWeights } = lattice;
    for (let node = first, own = entry + Entry.Nodes; node < first + size; node++, own += Node.Length) {
      tags[node] = ints[own + Node.Code] - FIRST_TAG;
      weights[node] = openWeights[node] = floats[own + Node.Weight];
    }
  }

  /** The factor by which the word's weight for a tag changes when `times` of its observations are forgotten. */
  forget(entry: number, code: number, times: number): number {
    const { ints, doubles } = this.arena;
    const counts = this.emissions.masses.fill(0);
    addCounts(this.statistics.lexicon, ints[entry + Entry.Id], ints[entry + Entry.Casing], counts);
    const mass = doubles[(nodeOf(ints, entry, code) + Node.Mass) >> 1];
    return (1 - Math.min(times, counts[code - FIRST_TAG]) / mass) ** this.smoothing.emissionPower;
  }

  private addSigns(form: number, forms: Forms, token: number): number {
    return (this.arena.ints[form + Form.Signs] = signsOf((this.newest = spell(forms.at(token), this.isKey))));
  }

  private addEntry(form: number, forms: Forms, token: number, isUnsure: boolean): number {
    const spelling = this.newest ?? spell(forms.at(token), this.isKey);
    this.newest = undefined;
    const entry = this.compile(spelling, isUnsure);
    return (this.arena.ints[form + (isUnsure ? Form.UnsureEntry : Form.Entry)] = entry);
  }

  private compile(spelling: Spelling, isUnsure: boolean, added?: readonly number[]): number {
    const { emissions, candidates } = this;
    const word = this.describe(spelling, isUnsure);
    emissions.load(word);
    // In a span tagset, a cut could leave a confirmed tag with no legal neighbour.
    const keepsAll = this.scheme !== "none";
    let size = 0;
    for (let tag = 0; tag < candidates.length; tag++)
      if (keepsAll || emissions.isCandidate(tag) || added?.includes(tag)) candidates[size++] = tag;
    const entry = this.arena.add(Entry.Nodes + Node.Length * size);
    const { ints, floats, doubles } = this.arena;
    ints[entry + Entry.Size] = size;
    ints[entry + Entry.Id] = word.id;
    ints[entry + Entry.Casing] = word.casing;
    ints[entry + Entry.IsUnsure] = Number(isUnsure);
    ints[entry + Entry.ShapeGroup] = word.groups[1];
    ints[entry + Entry.EndingGroup] = word.groups[2];
    for (let place = 0, node = entry + Entry.Nodes; place < size; place++, node += Node.Length) {
      const tag = candidates[place];
      ints[node + Node.Code] = tag + FIRST_TAG;
      floats[node + Node.Weight] = emissions.weight(tag);
      doubles[(node + Node.Mass) >> 1] = emissions.masses[tag];
    }
    this.next.setRows(ints, entry, word.groups);
    this.previous.setRows(ints, entry, word.groups);
    this.setTraits(this.arena, entry, spelling, word);
    return entry;
  }

  private addBoundary(): number {
    const entry = this.arena.add(Entry.Nodes + Node.Length);
    const { ints, floats, doubles } = this.arena;
    const node = entry + Entry.Nodes;
    ints[entry + Entry.Size] = floats[node + Node.Weight] = doubles[(node + Node.Mass) >> 1] = 1;
    ints[entry + Entry.ShapeGroup] = ints[entry + Entry.EndingGroup] = -1;
    ints[node + Node.Code] = BOUNDARY;
    for (const side of [this.next, this.previous]) side.setRows(ints, entry, groupsAt(ints, entry));
    setBoundaryTraits(this.arena, entry);
    return entry;
  }
}

function signsOf({ casing, isSmall, closes }: Spelling): number {
  return (
    Sign.Spelt |
    (casing === Casing.Lower ? Sign.Lower : casing === Casing.Capital ? Sign.Capital : 0) |
    (isSmall ? Sign.Small : 0) |
    (closes ? Sign.Closes : 0)
  );
}
