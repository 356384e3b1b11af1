/** A sentence's forms as ranges of one text, so that no string need be made for a token. It is reused between sentences. */
export class Forms {
  /** The text's UTF-16 units. */
  units = new Uint16Array(1024);
  /** [count][2] Each form's start and end. */
  bounds = new Int32Array(128);
  count = 0;
  private text = "";
  private bytes = Buffer.from(this.units.buffer);

  /** Takes the text that later ranges are in. */
  open(text: string): this {
    if (text.length > this.units.length) {
      this.units = new Uint16Array(2 * text.length);
      this.bytes = Buffer.from(this.units.buffer);
    }
    this.bytes.write(text, "utf16le");
    this.text = text;
    this.count = 0;
    return this;
  }

  add(start: number, end: number): void {
    if (2 * this.count === this.bounds.length) {
      const { bounds } = this;
      (this.bounds = new Int32Array(2 * bounds.length)).set(bounds);
    }
    this.bounds[2 * this.count] = start;
    this.bounds[2 * this.count++ + 1] = end;
  }

  /** Takes forms that are strings already. */
  of(forms: readonly string[]): this {
    this.open(forms.join(""));
    for (let token = 0, start = 0; token < forms.length; token++)
      this.add(start, (start += forms[token].length));
    return this;
  }

  at(token: number): string {
    return this.text.slice(this.bounds[2 * token], this.bounds[2 * token + 1]);
  }
}
