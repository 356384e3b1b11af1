import type { Word } from "./describer.js";
import type { Spelling } from "./spelling.js";

/** What an engine asks about the forms and tags that it has not met. */
export interface Speller {
  /** The token is counted in the sentence that is being looked up. */
  spell(token: i32): Spelling;
  /** As a `Describer` does. */
  describe(spelling: Spelling, isUnsure: boolean): Word;
  mayFollow(code: i32, nextCode: i32): boolean;
}
