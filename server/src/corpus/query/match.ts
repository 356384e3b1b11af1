// Finds a query's hits with two automata, in time that is linear in the sentence whatever the query.
import type { Attribute, Condition, Pattern, Query } from "./pattern.js";

/** The tokens of a sentence, as a query asks about them. */
export interface Queried {
  readonly length: number;
  /** Nothing means that it is not known yet. */
  valueAt(token: number, attribute: Attribute): string | undefined;
  isConfirmed(token: number): boolean;
}

/** The indexes of the hits, in order. Where a value is not known, they are all that may be hits. */
export type Matcher = (sentence: Queried) => number[];

export function matcherFor({ before, from }: Query): Matcher {
  const [backward, forward] = [new Automaton(from, true), new Automaton(before, false)];
  return (sentence) => {
    const starts = backward.run(sentence, false).reverse();
    if (starts.length === 0) return starts;
    const ends = new Set(forward.run(sentence, true));
    return starts.filter((token) => ends.has(token));
  };
}

const Truth = { No: 0, Maybe: 1, Yes: 2 } as const;

/** A state that takes a token, passes at an edge, or only leads on. */
interface State {
  condition?: Condition;
  isEnd?: boolean;
  next: State[];
  /** The step at which it was last reached. */
  seen: number;
}

/** Thompson's construction, which is run from every place at once. */
class Automaton {
  private readonly last: State = { next: [], seen: 0 };
  private readonly first: State;
  private step = 0;

  constructor(
    pattern: Pattern,
    private readonly isBackward: boolean,
  ) {
    this.first = this.build(pattern, this.last);
  }

  /** The gaps between tokens at which a match is complete. Gap `i` is the one before token `i`. */
  run(sentence: Queried, allowsEmpty: boolean): number[] {
    const { length } = sentence;
    const complete: number[] = [];
    let [waiting, taken]: State[][] = [[], []];
    for (let done = 0; done <= length; done++) {
      const gap = this.isBackward ? length - done : done;
      const step = ++this.step;
      const token = this.isBackward ? gap : gap - 1;
      for (let state = taken.pop(); state; state = taken.pop())
        if (truthOf(state.condition!, sentence, token) !== Truth.No)
          this.reach(state.next[0], gap, length, waiting);
      const hasTokens = this.last.seen === step;
      this.reach(this.first, gap, length, waiting);
      if (allowsEmpty ? this.last.seen === step : hasTokens) complete.push(gap);
      const emptied = taken;
      taken = waiting;
      waiting = emptied;
    }
    return complete;
  }

  private reach(state: State, gap: number, length: number, waiting: State[]): void {
    if (state.seen === this.step) return;
    state.seen = this.step;
    if (state.condition) waiting.push(state);
    else if (state.isEnd === undefined || gap === (state.isEnd ? length : 0))
      for (const next of state.next) this.reach(next, gap, length, waiting);
  }

  private build(pattern: Pattern, then: State): State {
    const state = (next: State[], condition?: Condition, isEnd?: boolean): State => ({
      condition,
      isEnd,
      next,
      seen: 0,
    });
    switch (pattern.kind) {
      case "token":
        return state([then], pattern.condition);
      case "edge":
        return state([then], undefined, pattern.isEnd);
      case "choice":
        return state(pattern.parts.map((part) => this.build(part, then)));
      case "sequence":
        return (this.isBackward ? pattern.parts : pattern.parts.toReversed()).reduce(
          (rest, part) => this.build(part, rest),
          then,
        );
      case "repeat": {
        const { of, least, most } = pattern;
        let rest = then;
        if (most === Infinity) (rest = state([then])).next.push(this.build(of, rest));
        else for (let count = least; count < most; count++) rest = state([then, this.build(of, rest)]);
        for (let count = 0; count < least; count++) rest = this.build(of, rest);
        return rest;
      }
    }
  }
}

function truthOf(condition: Condition, sentence: Queried, token: number): number {
  switch (condition.kind) {
    case "value": {
      const value = sentence.valueAt(token, condition.attribute);
      return value === undefined ? Truth.Maybe : condition.accepts(value) ? Truth.Yes : Truth.No;
    }
    case "confirmed":
      return sentence.isConfirmed(token) ? Truth.Yes : Truth.No;
    case "not":
      return Truth.Yes - truthOf(condition.of, sentence, token);
    default: {
      const isAnd = condition.kind === "and";
      const deciding = isAnd ? Truth.No : Truth.Yes;
      let truth: number = Truth.Yes - deciding;
      for (const part of condition.parts) {
        const own = truthOf(part, sentence, token);
        if (own === deciding) return own;
        if (own === Truth.Maybe) truth = own;
      }
      return truth;
    }
  }
}
