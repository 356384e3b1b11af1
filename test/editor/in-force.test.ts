// What teaches the model is plain to see, and the screen shows what is in force, however late the server answers.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { startWorkbench } from "../support/workbench.mjs";

const SENTENCE = "We saw a zorbet over there .";
const WRONG = "We/PRON saw/VERB the/DET table/VERB ./PUNCT\nThey/PRON sold/VERB the/DET table/VERB ./PUNCT\n";
let workbench;
let window;
beforeAll(async () => void (workbench = await startWorkbench()));
afterEach(({ task }) => workbench.showFailure({ task }));
afterAll(() => workbench.stop());

async function open(files, settings = {}) {
  window = await workbench.open(files, { "workbench.editor.enablePreview": false, ...settings });
  window.answerLate(300);
}
const write = (name, text) => writeFileSync(join(window.folder, name), text);
const sidebar = () => window.textOf(".part.sidebar");
const showReview = () => window.page.locator('.activitybar [aria-label^="Tagsure"]').first().click();
const tooltip = () => window.page.locator('[id="tagsure.tagsure.model"]').getAttribute("aria-label");
async function show(name) {
  await window.press("Control+p");
  await window.pick(name);
  await window.page.locator(".tab.active", { hasText: name }).waitFor();
}
async function confirm(title) {
  await window.page.locator(".quick-input-title", { hasText: title }).waitFor();
  await window.page.locator(".quick-input-list .monaco-list-row").first().waitFor();
  await window.page.getByRole("button", { name: "OK", exact: true }).click();
}

test("the tooltip names the teachers, a copy teaches its sentence nothing, and a late export waits and teaches nothing", async () => {
  await open({
    "mine.tok": `${SENTENCE}\nThey tried the zorbet .\n`,
    "theirs.tok": `${SENTENCE.replace("zorbet", "zorbet/PROPN")}\n`.repeat(3),
    "tagsure.json": '{"model":"en-upos","train":["**/*.tok"]}',
  });
  await expect.poll(tooltip).toMatch(/Learning from 1 file: theirs\.tok\..*copies of 1 sentence/s);
  await expect
    .poll(async () => (await window.rows()).map(({ text }) => /zorbet\/\w+/.exec(text)?.[0]))
    .toEqual(["zorbet/NOUN", "zorbet/PROPN", undefined]);

  await window.command("Tagsure: Export");
  await window.pick("Same layout");
  window.answerLate(Infinity);
  await confirm("Export to");
  await expect.poll(() => existsSync(join(window.folder, "mine.tagged.tok"))).toBe(true);
  await show("theirs.tok");
  window.answerLate(300);
  await expect.poll(window.notifications).toContain("mine.tagged.tok is written");
  expect(await window.textOf(".tab.active")).toBe("theirs.tok");
  await window.page.getByRole("button", { name: "Open", exact: true }).click();
  await expect.poll(tooltip).toMatch(/Learning from 1 file: theirs\.tok\..*is an export/s);
});

test("Review says that it is scanning, names what it could not judge, follows the disk, and keeps a finding that is opened", async () => {
  await open({
    "sure.tok": "I have it .\n",
    "wrong.tok": WRONG,
    "penn.tok": "We/PRP ran/VBD far/RB ./.\n".repeat(5),
  });
  await expect.poll(window.status).toContain("0 confirmed");
  window.answerLate(Infinity);
  await showReview();
  await expect.poll(sidebar).toContain("Scanning");
  expect(await sidebar()).not.toContain("none now");
  window.answerLate(300);
  await expect.poll(sidebar).toMatch(/1 file not judged.*penn\.tok.*do not fit the model.*table\s*2/s);

  await window.page.locator(".sidebar .monaco-list-row", { hasText: /^table/ }).click();
  await window.page.locator(".sidebar .monaco-list-row", { hasText: "wrong.tok:1" }).click();
  await expect.poll(tooltip).toContain("Learning from 1 file: wrong.tok");
  rmSync(join(window.folder, "penn.tok"));
  await expect.poll(sidebar).not.toMatch(/not judged|scanning/i);
  expect(await sidebar()).toMatch(/wrong\.tok:1.*wrong\.tok:2/s);
  expect(await window.page.locator(".squiggly-warning").count()).toBe(2);

  await window.press("Control+F4");
  write("wrong.tok", WRONG.replaceAll("table/VERB", "table/NOUN"));
  await expect.poll(sidebar).toContain("There are none now");
  write("tagsure.json", '{"model":"en-xpos"}');
  await expect.poll(sidebar).toMatch(/not judged.*wrong\.tok/s);
});

test("the status bar shows the loss in force, and a warning goes with its cause", async () => {
  await open({ "a.tok": SENTENCE, "tagsure.json": "{,}" }, { "tagsure.loss": "labl" });
  await expect.poll(window.notifications).toMatch(/tagsure\.json: not valid JSON/);
  write("tagsure.json", "{}");
  await expect.poll(window.status).toMatch(/1 warning.*en-upos · sequence/s);
  expect(await window.notifications()).not.toContain("tagsure.json");
  await window.command("Tagsure: Switch Loss Function");
  await window.pick("label-valid");
  await expect.poll(window.status).toMatch(/^(?!.*warning).*en-upos · label-valid/s);
  await expect.poll(window.notifications).toBe("");
});

test("a model is chosen for the project from any of its files, or else for the workspace", async () => {
  await open({ "notes.md": "Notes", "fr/tagsure.json": "{}", "fr/a.tok": "We swim", "free.tok": "We swim" });
  await window.command("Tagsure: Select Model");
  await window.pick("en-xpos");
  await expect.poll(() => JSON.parse(window.bytesOf("fr/tagsure.json"))).toEqual({ model: "en-xpos" });
  await show("free.tok");
  await expect.poll(window.status).toContain("en-upos");
  await window.command("Tagsure: Select Model");
  await window.pick("en-xpos");
  await expect.poll(window.status).toContain("en-xpos");
  expect(JSON.parse(window.bytesOf(".vscode/settings.json"))).toEqual({ "tagsure.model": "en-xpos" });
});

test("Set Layout shows the first rows as they would be read, and a review then changes tag cells only", async () => {
  await open({ "words.csv": 'Liste 3\r\nTeil;Wort;Wortart\r\na;We;\r\na;swim;\r\nb;They;\r\nb;";";\r\n' });
  const list = () => window.textOf(".quick-input-list");
  const state = async (option, value) => {
    await window.pick(option);
    await window.page.locator(".quick-input-title", { hasText: option }).waitFor();
    await window.pick(value);
    await window.page.locator(".quick-input-title", { hasText: "laid out" }).waitFor();
  };
  await window.command("Tagsure: Set Layout");
  await state("Sentence column", "1 (");
  await expect
    .poll(list)
    .toMatch(
      /Liste 3.*skipped.*Wortart.*skipped.*We ‹…›.*line 3, new sentence.*They ‹…›.*line 5, new sentence/s,
    );
  await window.press("Enter");
  await window.page.getByRole("button", { name: "Save in tagsure.json" }).click();
  await expect.poll(() => existsSync(join(window.folder, "tagsure.json"))).toBe(true);
  expect(JSON.parse(window.bytesOf("tagsure.json")).files["./words.csv"]).toMatchObject({
    separator: ";",
    headerRow: 2,
    sentenceColumn: 1,
    formColumn: 2,
    column: 3,
  });
  await window.command("Tagsure: Accept File");
  await expect.poll(window.status).toContain("4 confirmed");
  await window.command("File: Save All Files");
  await expect
    .poll(() => window.bytesOf("words.csv"))
    .toBe('Liste 3\r\nTeil;Wort;Wortart\r\na;We;PRON\r\na;swim;VERB\r\nb;They;PRON\r\nb;";";PUNCT\r\n');
});
