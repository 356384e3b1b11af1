import type { Inspection } from "../../../../server/src/protocol.js";

/** Only `inspection` comes from the server, and so may be late. It says what to draw, and sets no control. */
export type ToPage =
  | { kind: "inspection"; inspection: Inspection | null }
  /** λ was set somewhere else. */
  | { kind: "lambda"; lambda: number }
  /** The cursor moved in the editor. */
  | { kind: "follow" };

/** Confirming names the sentence that the page showed, which may no longer be the editor's. */
export type FromPage =
  | { kind: "ready" | "undo" | "redo" }
  | { kind: "lambda"; lambda: number }
  | { kind: "confirmTag"; sentence: string; token: number; tag: string }
  | { kind: "confirmSequence"; sentence: string; tags: string[] };

/** Tells a sentence from any other, and stays the same while its tags change. */
export function identityOf({ uri, tokens }: Inspection): string {
  return JSON.stringify([uri, tokens[0].position, tokens.map(({ form }) => form)]);
}
