import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { LOSS_NAMES, LOSSES } from "../../server/src/loss/losses.js";
import { DEFAULT_SETTINGS } from "../../server/src/protocol.js";
import { DEFAULT_AUDIT_THRESHOLD } from "../../server/src/tagger/audit.js";

const { contributes } = JSON.parse(readFileSync("package.json", "utf8"));
const { properties } = contributes.configuration;
/** The cells of the table rows in docs/settings.md that hold an id, without their backticks. */
const documented = readFileSync("docs/settings.md", "utf8")
  .split("\n")
  .filter((line) => /^\|.*?`tagsure\./.test(line))
  .map((line) =>
    line
      .replaceAll("`", "")
      .split("|")
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );

test("the documented commands and keys are the manifest's", () => {
  const keyOf = (id) =>
    contributes.keybindings.flatMap(({ command, key }) => (command === id ? key : [])).join(", ");
  expect(
    documented
      .filter(([, id]) => id.startsWith("tagsure."))
      .map(([title, id, key]) => [title, id, key.toLowerCase()]),
  ).toEqual(contributes.commands.map(({ title, command }) => [title, command, keyOf(command)]));
});

test("the documented settings are the manifest's, and its defaults are the server's", () => {
  const defaults = Object.entries(properties).map(([name, setting]) => [name, setting.default]);
  expect(
    documented.filter(([name]) => name.startsWith("tagsure.")).map(([name, value]) => [name, value]),
  ).toEqual(defaults.map(([name, value]) => [name, String(value)]));
  expect(Object.fromEntries(defaults.map(([name, value]) => [name.replace("tagsure.", ""), value]))).toEqual(
    DEFAULT_SETTINGS,
  );
  expect(properties["tagsure.loss"]).toMatchObject({
    enum: LOSS_NAMES,
    enumDescriptions: LOSS_NAMES.map((loss) => LOSSES[loss].description),
  });
  expect(DEFAULT_SETTINGS.auditThreshold).toBe(DEFAULT_AUDIT_THRESHOLD);
});

test("each key is ours throughout a corpus file, whatever widget is open, and nowhere else", () => {
  const ours = "editorFocus && editorLangId =~ /^(tok|conllu|tok-columns)$/";
  for (const { command, when } of contributes.keybindings)
    expect(when).toBe(
      ours +
        ({ noop: " && suggestWidgetVisible", "tagsure.resizeSpan": " && tagsure.hasSpans" }[command] ?? ""),
    );
});

test("every link in the docs leads to a file", () => {
  const pages = [
    "README.md",
    ...readdirSync("docs")
      .filter((name) => name.endsWith(".md"))
      .map((name) => join("docs", name)),
  ];
  const targets = pages.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:|#|command:)([^)#]+)/g)].map(([, target]) =>
      join(dirname(page), target),
    ),
  );
  expect(targets.length).toBeGreaterThan(10);
  expect(targets.filter((target) => !existsSync(target))).toEqual([]);
});
