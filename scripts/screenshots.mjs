// Draws the pictures in docs/images from the packaged extension. Run `npm run package` first.
import { readFileSync } from "node:fs";
import { startWorkbench } from "../test/support/workbench.mjs";

const files = { "english.tok": readFileSync("examples/english.tok") };
const settings = {
  "editor.minimap.enabled": false,
  "window.title": "Tagsure",
  "breadcrumbs.enabled": false,
  "workbench.colorTheme": "Default Dark Modern",
};
const workbench = await startWorkbench({ settings });

async function openAtDisagreement(viewport) {
  const window = await workbench.open(files);
  await window.page.setViewportSize(viewport);
  await window.page.locator(".squiggly-info").first().waitFor({ timeout: 60_000 });
  await window.press("Control+b");
  await window.goToLine(10);
  await window.command("Tagsure: Next Disagreement");
  return window;
}

async function shoot({ page }, name, part = page) {
  await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
  await part.screenshot({ animations: "disabled", path: `docs/images/${name}.png` });
}

const editor = await openAtDisagreement({ width: 1180, height: 470 });
await editor.startedUp();
for (let row = 0; row < 6; row++) await editor.press("Control+ArrowUp");
await editor.command("Tagsure: Show Posterior Marginals");
await editor.page.locator(".monaco-hover table").waitFor();
await shoot(editor, "editor");

const inspector = await openAtDisagreement({ width: 1400, height: 960 });
await inspector.command("Tagsure: Inspect Sentence");
await inspector.webview().getByRole("grid").waitFor();
await shoot(inspector, "inspector", inspector.page.locator(".part.panel"));
await workbench.stop();
