import {
  NotificationType,
  type Position,
  type Range,
  RequestType,
  type WorkDoneProgressParams,
} from "vscode-languageserver-protocol";
import type { FormatOptions } from "./corpus/format.js";
import type { LayerName } from "./corpus/layers.js";
import type { Loss } from "./loss/losses.js";
import type { Inspection } from "./protocol/inspection.js";
import type {
  Action,
  Found,
  Occurrence,
  Proposal,
  ReshapeResult,
  Reshaping,
  Search,
  SpanMark,
  TokenInfo,
} from "./protocol/tokens.js";

/** What the client and the server agree on beyond standard LSP. docs/editors.md says which parts are public. */

export const PROJECT_FILE = "tagsure.json";

export const CORPUS_ENDINGS = ["tok", "conllu", "conllup", "cupt", "conll", "iob2", "iob", "bio"];
/** The names that corpus files share with other types of file. */
export const SHARED_NAME = /\.(?:tok\.[^/\\]+|ve?rt)$/i;

export const BUNDLED_MODELS = {
  "en-upos": "English, Universal Dependencies tags",
  "en-xpos": "English, Penn Treebank tags",
  en: "English, with tokens, UPOS, XPOS, features and lemmas",
  fr: "French, with tokens, UPOS, features and lemmas",
};

export type { FormatOptions, Loss };
export type * from "./protocol/inspection.js";
export type * from "./protocol/tokens.js";

export const OUTPUTS = ["same", "tok", "tsv", "csv", "conllu", "jsonl"] as const;
export type Output = (typeof OUTPUTS)[number];

export const PROSE_OUTPUTS = ["tok", "conllu"] as const;
export type ProseOutput = (typeof PROSE_OUTPUTS)[number];

export interface Settings {
  loss: Loss;
  lambda: number;
  recallWeight: number;
  threshold: number;
  auditThreshold: number;
  goal: number;
  model: string;
  hints: boolean;
  uncertainOnly: boolean;
  learn: boolean;
  blind: boolean;
}

export const DEFAULT_SETTINGS: Settings = {
  loss: "sequence",
  lambda: 0.5,
  recallWeight: 0.7,
  threshold: 0.8,
  auditThreshold: 0.05,
  goal: 0.99,
  model: "en-upos",
  hints: true,
  uncertainOnly: false,
  learn: true,
  blind: false,
};

/** The server's own commands, which hovers and quick fixes run. */
export const WRITE_TAG = "tagsure.writeTag";
export const APPLY_EDIT = "tagsure.applyEdit";
export const ADD_TAG = "tagsure.addTag";
/** Arguments: the file's URI, and the line for its project's tagsure.intended. */
export const MARK_INTENDED = "tagsure.markIntended";

export interface Place {
  uri: string;
  position: Position;
}

/** Where tags mark spans, the selected tokens stand in for the one at the cursor. */
export interface Selected {
  selection?: Range;
}

/** What is in force for an open file. */
export interface Status extends Pick<Settings, "loss" | "lambda" | "recallWeight"> {
  uri: string;
  version: number;
  model?: { name: string; path?: string };
  /** The files that the model has learnt from: how many, and the paths or URIs of the first few. */
  teachers: { count: number; first: string[]; areOff: boolean };
  /** How many of its sentences do not learn from their tagged copies in other files. */
  copies: number;
  isExport: boolean;
  /** Whose the file is. */
  annotators: string[];
  isBlind: boolean;
  hasSpans: boolean;
  /** Whether it is a merge, whose disputed tokens count as the uncertain ones. */
  isMerge: boolean;
  /** Absent where the layout is ambiguous. */
  layout?: string;
  /** Absent until the whole file has been decoded. */
  counts?: { tokens: number; confirmed: number; uncertain: number; suspect: number; unlisted: number };
  estimate?: Estimate;
}

/** The errors that the model expects among its suggestions, and the reviews that would bring the accuracy to `goal`. */
export interface Estimate {
  tokens: number;
  expectedErrors: number;
  goal: number;
  reviews: number;
  /** The confidence threshold under which all those tokens lie. */
  threshold: number;
}

export interface ReviewGroup {
  /** That of a span has its `forms` with spaces between them. */
  word: string;
  forms: string[];
  count: number;
  /** The first hundred, suspect tags before uncertain ones. */
  items: { uri: string; range: Range; isSuspect: boolean; message: string; context: string }[];
}

export interface ReviewList {
  groups: ReviewGroup[];
  words: number;
  /** Absent in blind annotation. */
  estimate?: Estimate;
  /** The files that could not be judged, whole or in part. */
  unjudged: { uri: string; cause: string }[];
}

/** What the user has chosen in this window, and no tagsure.json or setting holds. */
export interface WindowChoices {
  /** By URI, from Set Layout. */
  layouts: Record<string, FormatOptions | undefined>;
  /** The URIs of exports. */
  exports: string[];
  model?: string;
}

export interface LayoutPreview {
  /** Absent where there is a `doubt`. */
  description?: string;
  doubt?: string;
  /** Those that were stated, and those that were recognised. */
  options: FormatOptions;
  /** Those of the model, if it has layers. */
  layers?: LayerName[];
  /** The first cells of each column. */
  columns: string[];
  rows: {
    line: number;
    text: string;
    tokens: { form: string; tag?: string }[];
    opens: boolean;
    fault?: string;
  }[];
}

/** `all` is every layer that the files have. */
export type TrainedLayers = "all" | (LayerName | "tokens")[];

export interface TrainResult {
  /** Absent for a model of one column. */
  layers?: (LayerName | "tokens")[];
  tokens: number;
  tags: number;
  heldOutAccuracy?: number;
  warnings: string[];
  /** Which column was read, of each file that has several. */
  columns: string[];
}

const request = <Params, Result>(name: string): RequestType<Params, Result, void> =>
  new RequestType(`tagsure/${name}`);

export const Requests = {
  token: request<Place & Selected, TokenInfo | null>("token"),
  spans: request<{ uri: string; range: Range }, { version: number; marks: SpanMark[] }>("spans"),
  find: request<Place & Search, Found | null>("find"),
  propose: request<{ uri: string; action: Action }, Proposal>("propose"),
  occurrences: request<Place & Selected, { version: number; occurrences: Occurrence[] }>("occurrences"),
  inspect: request<Place, Inspection | null>("inspect"),
  reshape: request<Place & Reshaping, ReshapeResult>("reshape"),
  /** By the model of the file at `uri`, or without one by the rules for English. */
  tokenize: request<{ text: string; uri?: string; output?: ProseOutput; name?: string }, string>("tokenize"),
  hasTokenizer: request<{ uri: string }, boolean>("hasTokenizer"),

  export: request<
    {
      uri: string;
      out: string;
      output: Output;
      confirmedOnly: boolean;
      encoding?: string;
    } & WorkDoneProgressParams,
    { warnings: string[]; isKnownAsExport: boolean }
  >("export"),
  train: request<
    { uris: string[]; out: string; layers?: TrainedLayers } & WorkDoneProgressParams,
    TrainResult
  >("train"),
  evaluate: request<{ uris: string[]; folds?: number } & WorkDoneProgressParams, { html: string }>(
    "evaluate",
  ),
  review: request<{ uris: string[] }, ReviewList>("review"),
  /** The URIs of the corpus files. */
  corpus: request<object, string[]>("corpus"),
  /** Those of the files that a tagsure.json names, or that have a `SHARED_NAME` and hold a corpus. */
  claims: request<{ uris: string[] }, string[]>("claims"),
  previewLayout: request<{ uri: string; text: string; options?: FormatOptions }, LayoutPreview>(
    "previewLayout",
  ),
  saveLayout: request<{ uri: string; layout: FormatOptions }, null>("saveLayout"),
  /** Sets the model in the tagsure.json that the file belongs to, if one does. Returns that one's path. */
  saveModel: request<{ uri: string; model: string }, string | null>("saveModel"),
};

export const Notifications = {
  /** From the server. */
  status: new NotificationType<Status>("tagsure/status"),
  /** All that are in force. */
  notices: new NotificationType<{ notices: Notice[] }>("tagsure/notices"),
  /** From the client. Settings to use in place of the user's, while a picker is open. An empty object ends that. */
  preview: new NotificationType<Partial<Settings>>("tagsure/preview"),
  choices: new NotificationType<WindowChoices>("tagsure/choices"),
};

/** Something that the user must put right. */
export interface Notice {
  message: string;
  /** Where to do it: in the settings, by selecting a model, in a file, or by setting a file's layout. */
  remedy?: "settings" | "model" | { path: string } | { layoutOf: string };
}
