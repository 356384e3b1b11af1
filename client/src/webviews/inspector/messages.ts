import type { Inspection, Place } from "../../../../server/src/protocol.js";

export type ToPage = { inspection: Inspection | null };

/** A click names the version and the places that the page showed, which may no longer be the editor's. */
export type FromPage =
  | { kind: "ready" }
  | { kind: "lambda"; lambda: number }
  | { kind: "confirm"; uri: string; version: number; tags: { position: Place["position"]; tag: string }[] };
