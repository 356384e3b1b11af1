import { RequestType, type WorkDoneProgressParams } from "vscode-languageserver-protocol";

export interface Merged {
  /** How many tokens are in dispute. */
  open: number;
  warnings: string[];
}

export const CompareRequests = {
  /** The report's page, and whether a merge would leave any token open. */
  compare: new RequestType<
    { uris: string[] } & WorkDoneProgressParams,
    { html: string; disputed: boolean },
    void
  >("tagsure/compare"),
  /** `out` is a path. It gets the layout of the first file. */
  merge: new RequestType<{ uris: string[]; out: string } & WorkDoneProgressParams, Merged, void>(
    "tagsure/merge",
  ),
};
