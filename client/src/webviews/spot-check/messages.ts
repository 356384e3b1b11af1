import type { OpenCheck } from "../../../../server/src/protocol/spot-check.js";

export type ToPage =
  | { kind: "check"; sheet: string; check: OpenCheck }
  /** How many of the page's answers are in the sheet. */
  | { kind: "saved"; count: number }
  | { kind: "fault"; message: string };

export type FromPage =
  | { kind: "ready" | "score" | "retry" | "copyMethod" | "openReport" }
  | { kind: "answer"; key: string; answers: Record<string, string> }
  | { kind: "reveal"; disagreement: number };

export type Post = (message: FromPage) => void;
