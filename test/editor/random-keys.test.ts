import fc from "fast-check";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { startWorkbench } from "../support/workbench.mjs";

const SENTENCES = [
  "Short walks help tired minds rest .",
  "Bus drivers strike over pay cuts .",
  "Wind gusts damage roofs across town .",
  "Time flies like an arrow .",
  "We saw her duck that fence .",
  "Light work matters more .",
];
const textOf = (name) =>
  Array.from({ length: 24 }, (_, line) => `${name}${line} ${SENTENCES[line % 6]}\n`).join("");
const FILES = { "a.tok": textOf("a"), "b.tok": textOf("b") };
const WEIGHTS = {
  "Alt+Enter": 12,
  "Alt+2": 4,
  "Alt+3": 2,
  F9: 4,
  "Shift+F9": 1,
  "Control+F9": 1,
  "Control+Shift+F9": 1,
  "Control+Alt+Enter": 1,
  "Shift+Alt+Backspace": 1,
  "Shift+Alt+Enter": 2,
  "Control+z": 3,
  tab: 2,
};
const STEPS = fc.sample(
  fc.record({
    key: fc.oneof(
      ...Object.entries(WEIGHTS).map(([key, weight]) => ({ arbitrary: fc.constant(key), weight })),
    ),
    pause: fc.constantFrom(0, 30, 100, 200, 400),
    delay: fc.constantFrom(10, 30, 150),
  }),
  { seed: 7, numRuns: 300, unbiased: true },
);
/** Each use of the picker chooses a tag of its own, so that it can be traced to one token. */
const CHOSEN = STEPS.flatMap(({ key }, step) => (key === "Shift+Alt+Enter" ? `T${1000 + step}` : []));

let workbench;
beforeAll(async () => void (workbench = await startWorkbench()));
afterEach(({ task }) => workbench.showFailure({ task }));
afterAll(() => workbench.stop());

/** Runs in the page. Notes each tag as it is first written, and whether its token had shown it by then. */
function watchTags() {
  const shown = new Map();
  const writes = (globalThis.writes = new Map());
  const readRow = (row) => {
    let text = "";
    const token = () => `${/^\w+/.exec(row.textContent)}:${text.split(/\s/).length - 1}`;
    const note = (...tags) => shown.set(token(), new Set([...(shown.get(token()) ?? []), ...tags]));
    for (const part of row.querySelectorAll(":scope > span > span")) {
      if (part.className.includes("ced-"))
        note(...(getComputedStyle(part, "::before").content.match(/[A-Z]\w*/g) ?? []));
      if (part.className.includes("dyn-rule")) note(part.textContent.replace(/^\/|[?\u200a]/g, ""));
      else text += part.textContent;
    }
    text.split(/\s/).forEach((word, index) => {
      const [token, tag] = [`${/^\w+/.exec(text)}:${index}`, word.split("/")[1]];
      // VS Code cuts the hints before the cursor short for a moment after an edit.
      const fits = (hint) => hint === tag || (hint.endsWith("…") && tag.startsWith(hint.slice(0, -1)));
      if (tag && !writes.has(`${token} ${tag}`))
        writes.set(`${token} ${tag}`, { token, tag, wasShown: [...(shown.get(token) ?? [])].some(fits) });
    });
  };
  const readAll = () => document.querySelectorAll(".editor-instance .view-line").forEach(readRow);
  new MutationObserver(readAll).observe(document.querySelector(".part.editor"), {
    childList: true,
    subtree: true,
  });
  readAll();
}

test("random review keys, undos and tab switches change no form, and write only tags that were shown or chosen", async () => {
  const window = await workbench.open(
    { ...FILES, "tagsure.json": JSON.stringify({ model: "en-upos", tags: CHOSEN }) },
    { "workbench.editor.enablePreview": false, "[tok]": { "editor.wordWrap": "off" } },
  );
  const { page } = window;
  const inText = () => page.locator(".editor-instance .monaco-editor.focused").waitFor();
  await expect.poll(window.status).toMatch(/\d confirmed/);
  await window.startedUp();
  await page.evaluate(watchTags);
  await window.press("Control+p");
  await window.pick("b.tok");
  await page.locator(".tab.active", { hasText: "b.tok" }).waitFor();

  const tags = [...CHOSEN];
  for (const { key, pause, delay } of STEPS) {
    window.answerLate(delay);
    if (key === "tab") await page.locator(".tab:not(.active)").click();
    else await window.press(key);
    if (key === "Shift+Alt+Enter") {
      await page.locator(".quick-input-widget:visible input:focus").waitFor();
      await window.type(tags.shift());
      await window.press("Enter");
    }
    if (key === "tab" || key === "Shift+Alt+Enter") await inText();
    await page.waitForTimeout(pause);
  }
  window.answerLate(0);
  // A change of file drops the keys that still wait.
  await page.locator(".tab:not(.active)").click();
  await window.command("File: Save All Files");
  await expect.poll(() => page.locator(".tab.dirty").count()).toBe(0);

  for (const [name, text] of Object.entries(FILES))
    expect(window.bytesOf(name).replace(/\/(?:[A-Z]+|T\d{4})(?=\s)/g, "")).toBe(text);
  const writes = await page.evaluate(() => [...globalThis.writes.values()]);
  const unshown = writes.filter(({ wasShown }) => !wasShown);
  expect(unshown.filter(({ tag }) => !CHOSEN.includes(tag))).toEqual([]);
  expect(new Set(unshown.map(({ tag }) => tag)).size).toBe(unshown.length);
  expect(writes.length).toBeGreaterThan(30);
}, 600_000);
