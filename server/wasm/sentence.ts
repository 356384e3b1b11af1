import { Engine } from "../src/engine/engine";
import { Guesser, Source } from "../src/engine/tables";
import { Describer, Word } from "../src/engine/words/describer";
import { Speller } from "../src/engine/words/speller";
import { plainSpelling, Spelling } from "../src/engine/words/spelling";
import { Chain } from "../src/hmm/chain";
import { Viterbi } from "../src/hmm/viterbi";
import { Int32Array, Uint16Array } from "./buffers";
import { enterSpelling, leave, mayFollow } from "./host";
import { item } from "./read";

/** The most UTF-16 units, and so tokens, that a sentence may have. */
export const MAX_LENGTH = 1 << 16;

/** Holds one sentence at a time, and tags it. */
export class Sentence implements Speller {
  /** The forms are ranges of this. */
  units: Uint16Array = new Uint16Array(MAX_LENGTH);
  /** [tokens][2] Each form's start and end. */
  bounds: Int32Array = new Int32Array(2 * MAX_LENGTH);
  /** [tokens] */
  tags: Int32Array = new Int32Array(MAX_LENGTH);
  engine!: Engine;
  private describer!: Describer;
  private chain: Chain = new Chain();
  private viterbi: Viterbi = new Viterbi();

  constructor(source: Source, guesser: Guesser) {
    this.describer = new Describer(guesser, source.statistics);
    this.engine = new Engine(source, this);
  }

  /** Sets `tags`, unless `Viterbi` gives up. */
  tag(tokens: i32): bool {
    const engine = this.engine;
    const chain = this.chain;
    engine.lookUp(this.units, this.bounds, tokens);
    engine.fill(chain, tokens);
    engine.adjust(chain);
    if (!this.viterbi.compute(chain)) return false;
    for (let token = tokens - 1, node = chain.nodes - 1; token >= 0; token--) {
      node = this.viterbi.cameFrom[node];
      this.tags[token] = chain.tags[node];
    }
    return true;
  }

  spell(token: i32): Spelling {
    const start = this.bounds[2 * token];
    const form = String.UTF16.decodeUnsafe(
      changetype<usize>(this.units) + 2 * start,
      2 * (this.bounds[2 * token + 1] - start),
    );
    const plain = plainSpelling(form);
    if (plain) return plain;
    enterSpelling(form, form.length);
    const spelling = new Spelling(item<string>(0), item<i32>(1), item<bool>(2), item<bool>(3));
    leave();
    return spelling;
  }

  describe(spelling: Spelling, isUnsure: bool): Word {
    return this.describer.describe(spelling, isUnsure);
  }

  mayFollow(code: i32, nextCode: i32): bool {
    return mayFollow(code, nextCode);
  }
}
