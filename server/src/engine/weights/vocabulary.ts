import type { Chain } from "../../hmm/chain.js";
import { BOUNDARY, Casing, CASINGS, FIRST_TAG } from "../codes.js";
import { addCounts, totalOf } from "../look-up.js";
import { trustIn } from "../second-pass/habits.js";
import type { CountTable, Lexicon, Smoothing, Source } from "../tables.js";
import type { Speller } from "../words/speller.js";
import type { Spelling } from "../words/spelling.js";
import { Arena } from "./arena.js";
import { Emissions } from "./emissions.js";
import { Band, Entry, Look, Node, nodeOf } from "./entry.js";
import { Form, FormTable } from "./form-table.js";
import { Level, Neighbours } from "./neighbours.js";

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
/** The cache is full when it passes one of these. */
const MAX_RECORD_CELLS = (1 << 22) - (1 << 16);
const MAX_ROWS = 1 << 17;
const MAX_ROW_CELLS = 1 << 24;

/** Works out each form's candidate tags and their weights when it is first met, and keeps them. */
export class Vocabulary {
  /** Holds the forms and their entries. */
  readonly arena: Arena;
  readonly next: Neighbours;
  readonly previous: Neighbours;
  private readonly forms: FormTable;
  private readonly emissions: Emissions;
  private readonly boundary: i32;
  /** [tags] The candidates of the word that is being compiled. */
  private readonly candidates: Int32Array;
  /** That of a form which has got its signs, and has no entry yet. */
  private newest: Spelling | null = null;

  constructor(
    private readonly source: Source,
    private readonly speller: Speller,
  ) {
    const { statistics, smoothing, taught } = source;
    const { lexicon, shares } = statistics;
    const next = levelsOf(statistics.next, smoothing, smoothing.transitionPower, smoothing.nextPower);
    const previous = levelsOf(statistics.previous, smoothing, 0, smoothing.previousPower);
    this.next = new Neighbours(Node.NextRow, next, shares, speller);
    this.previous = new Neighbours(Node.PreviousRow, previous, shares, speller);
    const arena = (this.arena = new Arena());
    this.forms = new FormTable(arena);
    this.emissions = new Emissions(statistics, smoothing, taught);
    this.candidates = new Int32Array(lexicon.tagCount);
    this.boundary = this.addBoundary();
  }

  get isFull(): boolean {
    const maxCells = Math.min(MAX_ROW_CELLS, MAX_ROWS * this.source.statistics.shares.length);
    return this.arena.used >= MAX_RECORD_CELLS || Math.max(this.next.cells, this.previous.cells) >= maxCells;
  }

  /** Sets the entry of each column of the sentence's chain. */
  lookUp(units: Uint16Array, bounds: Int32Array, count: i32, entries: Int32Array): void {
    const hasCapitals = this.source.statistics.lexicon.capitalOdds > 0;
    this.forms.find(units, bounds, count, entries);
    // Whether a sentence may open at the next token, and for how many more the text counts as written without capitals.
    let opens = true;
    let caselessTokens = 0;
    for (let token = 0; token < count; token++) {
      const form = entries[token + 1];
      const signs = this.arena.ints[form + Form.Signs] || this.addSigns(form, token);
      const isSmall = (signs & Sign.Small) !== 0;
      if ((signs & Sign.Lower) === 0) caselessTokens = 0;
      else if (opens && isSmall && hasCapitals) caselessTokens = CASELESS_TOKENS;
      const isUnsure: boolean = isSmall ? caselessTokens > 0 : opens && (signs & Sign.Capital) !== 0;
      opens = (signs & Sign.Closes) !== 0;
      if (caselessTokens > 0) caselessTokens--;
      const field = form + (isUnsure ? Form.UnsureEntry : Form.Entry);
      entries[token + 1] = this.arena.ints[field] || this.addEntry(field, token, isUnsure);
    }
    entries[0] = entries[count + 1] = this.boundary;
  }

  /** Adds a word's entry. The tags that are `added`, in ascending order, are candidates whatever their weights. */
  compile(spelling: Spelling, isUnsure: boolean, added: Int32Array | null): i32 {
    const { emissions, candidates } = this;
    const { hasSpans, habits } = this.source;
    const { lexicon } = this.source.statistics;
    const word = this.speller.describe(spelling, isUnsure);
    const { head } = word;
    const id = head[Entry.Id];
    const casing = head[Entry.Casing];
    emissions.load(id, casing, spelling.isSmall && isUnsure, word.guessed);
    let size = 0;
    for (let tag = 0, place = 0; tag < candidates.length; tag++) {
      const isAdded = added !== null && place < added.length && added[place] === tag;
      if (isAdded) place++;
      // In a span tagset, a cut could leave a confirmed tag with no legal neighbour.
      if (hasSpans || isAdded || emissions.isCandidate(tag)) candidates[size++] = tag;
    }
    const entry = this.arena.add(Entry.Nodes + Node.Length * size);
    const { ints, floats, doubles } = this.arena;
    for (let field = 0; field < Entry.Nodes; field++) ints[entry + field] = head[field];
    ints[entry + Entry.Size] = size;
    ints[entry + Entry.IsUnsure] = isUnsure ? 1 : 0;
    ints[entry + Entry.Look] = casing === Casing.Lower && !spelling.isSmall ? Look.Uncased : casing;
    ints[entry + Entry.Band] = bandOf(lexicon, id, casing);
    doubles[(entry + Entry.Trust) >> 1] = habits ? trustIn(habits, lexicon, id, head[Entry.Key]) : 1;
    for (let place = 0, node = entry + Entry.Nodes; place < size; place++, node += Node.Length) {
      const tag = candidates[place];
      ints[node + Node.Code] = tag + FIRST_TAG;
      floats[node + Node.Weight] = emissions.weight(tag);
      doubles[(node + Node.Mass) >> 1] = emissions.masses[tag];
    }
    this.next.setRows(ints, entry);
    this.previous.setRows(ints, entry);
    return entry;
  }

  /** Adds an entry's column, which is entered through `block`. */
  addColumn(chain: Chain, entry: i32, block: i32): void {
    const { ints, floats } = this.arena;
    const size = ints[entry + Entry.Size];
    const first = chain.addColumn(size, block);
    const { tags, weights, openWeights } = chain;
    for (let node = first, own = entry + Entry.Nodes; node < first + size; node++, own += Node.Length) {
      const weight = floats[own + Node.Weight];
      tags[node] = ints[own + Node.Code] - FIRST_TAG;
      weights[node] = weight;
      openWeights[node] = weight;
    }
  }

  /** The factor by which the word's weight for a tag changes when `times` of its observations are forgotten. */
  forget(entry: i32, code: i32, times: number): number {
    const { ints, doubles } = this.arena;
    const { statistics, smoothing } = this.source;
    const counts = this.emissions.masses.fill(0);
    addCounts(statistics.lexicon, ints[entry + Entry.Id], ints[entry + Entry.Casing], counts);
    const mass = doubles[(nodeOf(ints, entry, code) + Node.Mass) >> 1];
    return (1 - Math.min(times, counts[code - FIRST_TAG]) / mass) ** smoothing.emissionPower;
  }

  private addSigns(form: i32, token: i32): i32 {
    const spelling = (this.newest = this.speller.spell(token));
    const { casing, isSmall, closes } = spelling;
    return (this.arena.ints[form + Form.Signs] =
      Sign.Spelt |
      (casing === Casing.Lower ? Sign.Lower : casing === Casing.Capital ? Sign.Capital : 0) |
      (isSmall ? Sign.Small : 0) |
      (closes ? Sign.Closes : 0));
  }

  private addEntry(field: i32, token: i32, isUnsure: boolean): i32 {
    const { newest } = this;
    this.newest = null;
    const entry = this.compile(newest ? newest : this.speller.spell(token), isUnsure, null);
    return (this.arena.ints[field] = entry);
  }

  /** Its texts are left 0. */
  private addBoundary(): i32 {
    const entry = this.arena.add(Entry.Nodes + Node.Length);
    const { ints, floats, doubles } = this.arena;
    const node = entry + Entry.Nodes;
    ints[entry + Entry.Size] = 1;
    ints[entry + Entry.ShapeGroup] = ints[entry + Entry.EndingGroup] = -1;
    ints[entry + Entry.Look] = Look.Boundary;
    ints[node + Node.Code] = BOUNDARY;
    floats[node + Node.Weight] = doubles[(node + Node.Mass) >> 1] = 1;
    this.next.setRows(ints, entry);
    this.previous.setRows(ints, entry);
    return entry;
  }
}

function levelsOf(tables: CountTable[], smoothing: Smoothing, rootPower: number, wordPower: number): Level[] {
  return [
    new Level(tables[0], 1, rootPower),
    new Level(tables[1], smoothing.classBackoff, smoothing.shapePower),
    new Level(tables[2], smoothing.classBackoff, smoothing.endingPower),
    new Level(tables[3], smoothing.wordBackoff, wordPower),
  ];
}

function bandOf(lexicon: Lexicon, id: i32, casing: i32): i32 {
  if (totalOf(lexicon, id) === 0) return Band.Unseen;
  const { first, counts } = lexicon.table;
  const word = id * CASINGS + casing;
  let count = 0;
  for (let row = first[word]; row < first[word + 1]; row++) count += counts[row];
  return count === 0 ? Band.OtherCasing : count < 3 ? Band.Rare : count < 20 ? Band.Known : Band.Common;
}
