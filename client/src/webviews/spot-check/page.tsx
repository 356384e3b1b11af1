import { type JSX, render } from "preact";
import type { Report } from "../../../../server/src/protocol/spot-check.js";
import { Asking } from "./asking.js";
import type { Post, ToPage } from "./messages.js";
import { Quiz } from "./quiz.js";
import { Result } from "./result.js";

declare function acquireVsCodeApi(): { postMessage: Post };

const host = acquireVsCodeApi();
const post: Post = (message) => host.postMessage(message);
const root = document.querySelector("main")!;
let sheet = "";
let quiz: Quiz | undefined;
let report: Report | undefined;
let saved = 0;
let fault: string | undefined;
/** The token and the field that were drawn last. */
let drawn = "";

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  fault = data.kind === "fault" ? data.message : undefined;
  if (data.kind === "saved") saved = data.count;
  if (data.kind === "check") {
    [sheet, report, saved, drawn] = [data.sheet, data.check.report, 0, ""];
    quiz = report ? undefined : new Quiz(data.check, post);
  }
  draw();
});
window.addEventListener("keydown", (event) => {
  const { key, target, repeat, isComposing, ctrlKey, metaKey, altKey } = event;
  if (!quiz || isComposing || ctrlKey || metaKey || altKey) return;
  // A key that is held must not answer the next token too.
  if (key === "Enter" && repeat) return event.preventDefault();
  if (key === "PageUp" || key === "PageDown") quiz.step(key === "PageUp" ? -1 : 1);
  else if (key === "ArrowUp" || key === "ArrowDown") quiz.highlight(key === "ArrowUp" ? -1 : 1);
  else if (key === "Enter" && target instanceof HTMLInputElement) quiz.enter();
  else return;
  event.preventDefault();
  draw();
  root.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: "nearest" });
});
// The first click of two has answered, and has put the next token in its place.
window.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
window.addEventListener("click", () => (draw(), takeFocus()));
window.addEventListener("input", draw);
window.addEventListener("focus", takeFocus);
post({ kind: "ready" });

function draw(): void {
  render(<Page />, root);
  const place = `${quiz?.at} ${quiz?.field} ${quiz?.sent}`;
  if (place === drawn) return;
  drawn = place;
  if (document.hasFocus()) takeFocus();
  root.querySelector("mark")?.scrollIntoView({ block: "nearest" });
  // Typing replaces an earlier answer, but adds to a list of features.
  if (!quiz?.text.endsWith("|") && document.hasFocus())
    root.querySelector<HTMLInputElement>("input#focus")?.select();
}

function takeFocus(): void {
  if (document.getSelection()?.isCollapsed !== false) root.querySelector<HTMLElement>("#focus")?.focus();
}

function Page(): JSX.Element {
  return (
    <>
      <header>
        <h1>Spot check</h1>
        {quiz && <progress max={quiz.check.questions.length} value={quiz.answered} aria-label="Answered" />}
        <span class="faint" role="status">
          {quiz && `${quiz.answered} of ${quiz.check.questions.length} answered, `}
          {quiz && (saved === quiz.sent ? "saved in " : "not yet saved in ")}
          {sheet}
        </span>
      </header>
      <p class="warning" role="alert" hidden={fault === undefined}>
        {fault}{" "}
        {quiz && saved < quiz.sent && <button onClick={() => post({ kind: "retry" })}>Save Again</button>}
      </p>
      {quiz && <Asking quiz={quiz} onScore={() => post({ kind: "score" })} />}
      {report && <Result report={report} post={post} />}
    </>
  );
}
