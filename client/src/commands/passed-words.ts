/** A lesson takes a moment to reach its word's other tokens, so the word rests for this many decisions. */
const REST = 10;

/** The words that the teaching order should leave for last: those just decided, and those skipped. */
export class PassedWords {
  private decisions = 0;
  private visited?: string;
  /** The decision at which each word comes back, in the order of the visits. */
  private readonly rests = new Map<string, number>();

  get forms(): string[] {
    return [...this.rests.keys()];
  }

  /** A word that is visited and not decided was skipped. */
  visit(form: string): void {
    this.rests.delete(form);
    this.rests.set(form, Infinity);
    this.visited = form;
  }

  /** A decision on a span counts for the visited word in it. */
  decide(text: string): void {
    const form = text.split(" ").find((word) => word === this.visited) ?? text;
    this.rests.delete(form);
    this.rests.set(form, ++this.decisions + REST);
    for (const [each, end] of this.rests) if (end <= this.decisions) this.rests.delete(each);
  }
}
