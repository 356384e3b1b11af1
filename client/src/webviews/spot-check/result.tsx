import type { JSX } from "preact";
import type { Report } from "../../../../server/src/protocol/spot-check.js";
import type { Post } from "./messages.js";

export function Result({ report, post }: { report: Report; post: Post }): JSX.Element {
  const { figures, notes, disagreements } = report;
  return (
    <section>
      {figures?.summary.map((line, index) => (index === 0 ? <h2>{line}</h2> : <p>{line}</p>))}
      {notes.map((note) => (
        <p class="warning">{note}</p>
      ))}
      {figures && (
        <>
          <blockquote>{figures.method}</blockquote>
          <p>
            <button onClick={() => post({ kind: "copyMethod" })}>Copy the Method</button>
            <button onClick={() => post({ kind: "openReport" })}>Open as Text</button>
          </p>
          <p class="faint">The figure is for the corpus as it is now, so keep it before you fix a tag.</p>
        </>
      )}
      {disagreements.length > 0 && (
        <table>
          <caption>{figures ? "Disagreements" : "Disagreements that are left"}</caption>
          <thead>
            <tr>
              <th>Token</th>
              <th>Corpus</th>
              <th>Answer</th>
              <th>Place</th>
            </tr>
          </thead>
          <tbody>
            {disagreements.map(({ context, layer, tag, confirmed, answer, file, line }, disagreement) => (
              <tr>
                <td>
                  <button class="link" dir="auto" onClick={() => post({ kind: "reveal", disagreement })}>
                    {context}
                  </button>
                </td>
                <td>
                  <span class="faint">{layer?.toUpperCase()}</span> <code>{tag}</code>{" "}
                  <span class="faint">{confirmed ? "written" : tag && "suggested"}</span>
                </td>
                <td>
                  <code>{answer}</code>
                </td>
                <td class="faint" title={file}>
                  {file.split(/[/\\]/).at(-1)}:{line}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
