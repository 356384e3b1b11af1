import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

/** What each layer of server/src may import from the others. docs/architecture.md gives the reasons. */
const LAYERS = {
  hmm: [],
  formats: [],
  model: ["hmm"],
  tagger: ["hmm", "model"],
  report: ["tagger"],
  analysis: ["hmm", "formats", "model", "tagger"],
  host: ["hmm", "formats", "model", "tagger", "report", "analysis"],
  lsp: ["analysis", "host"],
  cli: ["analysis", "report", "host"],
};
const WITH_INPUT_AND_OUTPUT = ["host", "lsp", "cli"];

const forbid = (files, patterns) => ({
  files,
  rules: { "@typescript-eslint/no-restricted-imports": ["error", { patterns }] },
});

const layerRules = Object.entries(LAYERS).map(([layer, allowed]) => {
  const others = Object.keys(LAYERS).filter((other) => other !== layer && !allowed.includes(other));
  const isWiring = layer === "lsp" || layer === "cli";
  return forbid(
    [`server/src/${layer}/**`],
    [
      {
        regex: `^\\.\\./(${others.join("|")})/`,
        allowTypeImports: isWiring,
        message: `${layer}/ may import only: ${allowed.join(", ") || "nothing"}.`,
      },
      ...(WITH_INPUT_AND_OUTPUT.includes(layer)
        ? []
        : [
            {
              regex: "^node:(?!zlib)|^vscode-languageserver/node",
              message: "This layer does no input or output.",
            },
          ]),
    ],
  );
});

export default defineConfig(
  { ignores: ["dist", ".vscode-test"] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  {
    files: ["test/editor/**", "test/support/workbench.mjs"],
    languageOptions: { globals: { ...globals.browser, ...globals.mocha } },
  },
  {
    files: ["{client,server}/src/**/*.ts"],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-floating-promises": "error",
    },
  },
  layerRules,
  forbid(
    ["server/src/protocol.ts"],
    [{ regex: "^\\.", message: "The client imports this file, so it stands alone." }],
  ),
  forbid(
    ["client/src/**"],
    [{ regex: "server/src/(?!protocol)", message: "The client knows only the protocol." }],
  ),
);
