// A hint's `data`: the mark of its file, and its tag. It is one string, since a screen has hundreds to pass as JSON.

export function hintData(file: number, tag: string): string {
  return `${file} ${tag}`;
}

export function fileIn(data: unknown): number {
  return parseInt(String(data));
}

export function tagIn(data: string): string {
  return data.slice(data.indexOf(" ") + 1);
}
