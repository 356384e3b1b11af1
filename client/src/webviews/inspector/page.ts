import type { Loss } from "../../../../server/src/loss/losses.js";
import type { InspectedPath, Inspection } from "../../../../server/src/protocol.js";
import { element, percent, shape } from "./dom.js";
import { directionOf, LatticeView } from "./lattice.js";
import type { FromPage, ToPage } from "./messages.js";

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

/** A sequence of up to this many tokens is spelt out whole. */
const SHORT = 6;

const host = acquireVsCodeApi();
let shown: { content: string; start: string; lattice: LatticeView } | undefined;

window.addEventListener("message", ({ data: { inspection } }: MessageEvent<ToPage>) => {
  if (!inspection) {
    shown = undefined;
    return document.body.replaceChildren(
      element("p", {}, "Put the cursor in a sentence that has a possible tag sequence."),
    );
  }
  const content = JSON.stringify({ ...inspection, cursor: 0 });
  if (content === shown?.content) return shown.lattice.follow(inspection.cursor, !document.hasFocus());

  // Confirming a tag redraws the page, and a keyboard user must stay where they were.
  const start = JSON.stringify([inspection.uri, inspection.tokens[0].position]);
  const before = start === shown?.start ? shown.lattice.root : undefined;
  const [left, top, key] = [
    before?.scrollLeft,
    before?.scrollTop,
    (document.activeElement as HTMLElement).dataset.key,
  ];
  const hadFocus = document.hasFocus();
  shown = { content, start, lattice: render(inspection) };
  shown.lattice.root.scrollTo({ left, top });
  shown.lattice.follow(inspection.cursor, !hadFocus);
  if (hadFocus)
    [...document.querySelectorAll<HTMLElement>("[data-key]")]
      .find(({ dataset }) => dataset.key === key)
      ?.focus();
});
host.postMessage({ kind: "ready" });

function render(inspection: Inspection): LatticeView {
  const { uri, version, tokens, paths, steps, likeliest, isExcerpt } = inspection;
  const confirm = (tags: [number, string][]): void =>
    host.postMessage({
      kind: "confirm",
      uri,
      version,
      tags: tags.map(([token, tag]) => ({ position: tokens[token].position, tag })),
    });
  const lattice = new LatticeView(inspection, (token, tag) => confirm([[token, tag]]));
  const sequenceButton = (path: InspectedPath, key: string): HTMLElement => {
    const button = element(
      "button",
      { "data-key": key, dir: directionOf(inspection), title: "Confirm this whole sequence" },
      ...differences(inspection, path),
    );
    button.addEventListener("click", () => confirm([...path.tags.entries()]));
    return button;
  };

  const losses = element("tbody");
  const showLambda = (lambda: number): void => {
    // At λ = 1 the decoder gives the most probable sequence, even among ties.
    const interpolated =
      lambda === 1 ? paths.sequence : steps.findLast(({ from }, step) => step === 0 || from < lambda)!.path;
    const all = Object.entries({ ...paths, interpolated }) as [Loss, InspectedPath][];
    lattice.drawPaths(all);
    losses.replaceChildren(
      ...all.map(([loss, path]) => {
        const weight = loss === "sequence" ? 1 : loss === "interpolated" ? lambda : 0;
        const swatch = shape(
          "svg",
          { class: "swatch", "aria-hidden": true },
          shape("path", { class: loss, d: "M0,5H22" }),
        );
        return row(
          element("th", { scope: "row", "aria-current": loss === inspection.loss }, swatch, loss),
          path.impossible.length > 0
            ? element("span", { class: "impossible" }, "✕ impossible")
            : percent(path.probability),
          path.expectedWrong.toFixed(3),
          (weight * (1 - path.probability) + (1 - weight) * path.expectedWrong).toFixed(3),
          sequenceButton(path, loss),
        );
      }),
    );
  };

  const ranked = likeliest.map((path, rank) =>
    row(
      element("th", { scope: "row" }, `${rank + 1}.`),
      percent(path.probability),
      path.expectedWrong.toFixed(3),
      sequenceButton(path, `rank ${rank}`),
    ),
  );
  const note = `These are ${tokens.length} tokens of a longer sequence, decoded by themselves.`;
  document.body.replaceChildren(
    lattice.root,
    element(
      "div",
      { class: "paths" },
      ...(isExcerpt ? [element("p", {}, note)] : []),
      slider(inspection, showLambda),
      table(
        "What each loss picks (a grey line is a step that all share)",
        ["Loss", "Probability", "Expected wrong tags", "Expected loss", "Sequence"],
        losses,
      ),
      table(
        "The most probable sequences",
        ["Rank", "Probability", "Expected wrong tags", "Sequence"],
        element("tbody", {}, ...ranked),
      ),
    ),
  );
  showLambda(inspection.lambda);
  return lattice;
}

/** A longer sequence is told by its tags at the tokens where the listed sequences differ. */
function differences(
  { tokens, paths, steps, likeliest }: Inspection,
  { tags }: InspectedPath,
): (Node | string)[] {
  const best = paths.sequence.tags;
  const others = [...Object.values(paths), ...steps.map(({ path }) => path), ...likeliest];
  const isBest = tags.every((tag, token) => tag === best[token]);
  const isShort = tokens.length <= SHORT;
  const contested = [...tokens.keys()].filter((token) =>
    isShort
      ? true
      : isBest
        ? others.some((other) => other.tags[token] !== best[token])
        : tags[token] !== best[token],
  );
  if (contested.length === 0) return ["the only sequence"];
  const words = contested.flatMap((token) => [
    element("bdi", {}, element("bdi", {}, tokens[token].form), `/${tags[token]}`),
    " ",
  ]);
  return isBest || isShort
    ? words
    : [element("bdi", { class: "faint" }, "the likeliest, except"), " ", ...words];
}

function slider({ steps, lambda }: Inspection, show: (lambda: number) => void): HTMLElement {
  const input = element("input", {
    type: "range",
    id: "lambda",
    min: 0,
    max: 1,
    step: "any",
    value: lambda,
    "data-key": "lambda",
  });
  const value = element("output", { for: "lambda" }, lambda.toFixed(3));
  const chosen = (): number => Number(input.valueAsNumber.toFixed(3));
  input.addEventListener("input", () => {
    value.textContent = chosen().toFixed(3);
    show(chosen());
  });
  input.addEventListener("change", () => host.postMessage({ kind: "lambda", lambda: chosen() }));
  const changes = steps.slice(1).map(({ from }) => from);
  const marks = changes.map((from) => {
    const mark = element("span", { class: "mark" });
    mark.style.setProperty("--at", String(from));
    return mark;
  });
  const summary =
    changes.length === 0
      ? "Every λ gives the same answer."
      : `The answer changes at λ = ${changes.map((from) => from.toFixed(4)).join(", ")}.`;
  input.setAttribute("aria-describedby", "changes");
  return element(
    "div",
    { class: "slider" },
    element("label", { for: "lambda" }, "λ"),
    element("span", { class: "track" }, input, ...marks),
    value,
    element("span", { id: "changes", class: "faint" }, summary),
  );
}

function table(caption: string, header: string[], body: HTMLElement): HTMLElement {
  const head = element(
    "thead",
    {},
    element("tr", {}, ...header.map((name) => element("th", { scope: "col" }, name))),
  );
  return element("table", {}, element("caption", {}, caption), head, body);
}

function row(heading: HTMLElement, ...cells: (Node | string)[]): HTMLElement {
  return element("tr", {}, heading, ...cells.map((cell) => element("td", {}, cell)));
}
