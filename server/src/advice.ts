// How a message tells the user what to do. A process serves one front, so it speaks that front's language throughout.

export type Front = "commandLine" | "extension" | "editor";

let front: Front = "commandLine";

export function speakTo(listener: Front): void {
  front = listener;
}

export function currentFront(): Front {
  return front;
}

/** The words for this front. The extension is an editor, unless it has words of its own. */
export function advice(words: { commandLine: string; editor: string; extension?: string }): string {
  return words[front] ?? words.editor;
}

/** Where an option for reading files is stated. */
export function wayToState(option: string): string {
  const editor = `"${option}" in tagsure.json`;
  const flag = option.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`);
  const extension = option === "encoding" ? editor : `Set Layout, or ${editor}`;
  return advice({ commandLine: `--${flag}, or ${editor}`, editor, extension });
}
