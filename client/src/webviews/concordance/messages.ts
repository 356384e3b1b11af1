// What the Concordance's page and its panel can ask of each other.
import type {
  Concordance,
  DoubtedWord,
  KeyedTag,
  Listing,
  Row,
  TagList,
  TokenKey,
} from "../../../../server/src/protocol/concordance.js";

/** A call that the user must be told about shows its message, and gives nothing. */
export interface PanelApi {
  ready(): void;
  search(id: number, listing: Listing): Promise<Concordance | undefined>;
  words(): Promise<DoubtedWord[] | undefined>;
  tags(uri: string): Promise<TagList | undefined>;
  reveal(key: TokenKey, takesFocus: boolean): Promise<void>;
  /** These say whether they wrote. */
  accept(tags: KeyedTag[]): Promise<boolean | undefined>;
  retag(rows: Row[], text: string): Promise<boolean | undefined>;
  step(way: "undo" | "redo"): Promise<boolean | undefined>;
  leave(): void;
}

export interface PageApi {
  /** Without a query, it offers the box. */
  open(what: { query?: string; tag?: string }): void;
  reviewByWord(): void;
  refresh(): void;
}

export function idOf({ uri, sentence, copy, token }: TokenKey): string {
  return `${uri} ${sentence} ${copy} ${token}`;
}

export function keyOf({ uri, sentence, copy, token, scheme }: TokenKey): TokenKey {
  return { uri, sentence, copy, token, scheme };
}
