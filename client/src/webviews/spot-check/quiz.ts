import { NONE } from "../../../../server/src/corpus/layers.js";
import type { Field, OpenCheck, Question } from "../../../../server/src/protocol/spot-check.js";
import type { Post } from "./messages.js";
import { choicesFor, entered, wordIn } from "./typing.js";

/** Where the annotator is in a check. It changes at once with each key, so no key waits for the sheet or a redraw. */
export class Quiz {
  /** Past the last question is the offer to score. */
  at = 0;
  field = 0;
  text = "";
  /** The place in `choices` that Enter takes, or -1. */
  active = -1;
  sent = 0;
  /** The fields that are not asked for. */
  readonly skipped = new Set<number>();

  constructor(
    readonly check: OpenCheck,
    private readonly post: Post,
  ) {
    if (this.isBegun(0))
      for (const field of check.fields.keys()) if (!this.isBegun(field)) this.skipped.add(field);
    this.goOn();
  }

  get question(): Question | undefined {
    return this.check.questions[this.at];
  }

  get asked(): number[] {
    return [...this.check.fields.keys()].filter((field) => !this.skipped.has(field));
  }

  get choices(): Field["choices"] {
    return choicesFor(this.check.fields[this.field], this.text);
  }

  get answered(): number {
    return this.check.questions.filter((question) => this.openIn(question) === undefined).length;
  }

  isBegun(field: number): boolean {
    return this.check.questions.some(({ answers }) => answers[field] !== "");
  }

  toggle(field: number): void {
    if (!this.skipped.delete(field)) this.skipped.add(field);
    this.goOn();
  }

  type(text: string): void {
    this.text = text;
    this.active = wordIn(this.check.fields[this.field], text) === "" ? -1 : 0;
  }

  highlight(step: number): void {
    this.active = Math.max(-1, Math.min(this.choices.length - 1, this.active + step));
  }

  enter(chosen = this.choices[this.active]?.tag): void {
    const { question, field } = this;
    if (!question) return;
    const { answer, text } = entered(this.check.fields[field], this.text, chosen, question.form);
    if (text !== undefined) this.type(text);
    if (answer === undefined) return;
    question.answers[field] = answer;
    this.sent++;
    this.post({ kind: "answer", key: question.key, answers: { [this.check.fields[field].column]: answer } });
    const next = this.asked.find((each) => each > field);
    if (next === undefined) this.goOn(this.at + 1);
    else this.goTo(this.at, next);
  }

  /** Past the last question, it goes to those that were passed over. */
  step(by: 1 | -1): void {
    const at = Math.max(0, this.at + by);
    if (at < this.check.questions.length) this.goTo(at, 0);
    else this.goOn();
  }

  /** The annotator's own earlier answer is there to keep or to change. */
  goTo(at: number, field: number): void {
    [this.at, this.field] = [at, field];
    const answer = this.question?.answers[field] ?? "";
    const isList = this.check.fields[field].layer === "feats";
    this.type(!isList ? answer : answer === "" || answer === NONE ? "" : `${answer}|`);
  }

  private goOn(from = this.at): void {
    const { questions } = this.check;
    const open = [...questions.keys()].filter((at) => this.openIn(questions[at]) !== undefined);
    const at = open.find((each) => each >= from) ?? open[0];
    if (at === undefined) this.goTo(questions.length, 0);
    else this.goTo(at, this.openIn(questions[at])!);
  }

  private openIn({ answers }: Question): number | undefined {
    const field = answers.findIndex((answer, index) => answer === "" && !this.skipped.has(index));
    return field < 0 ? undefined : field;
  }
}
