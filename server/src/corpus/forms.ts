/** A sentence's forms as ranges of one text. It is reused between sentences. */
export class Forms {
  /** The text's UTF-16 units. */
  units = new Uint16Array(1024);
  /** [count][2] Each form's start and end. */
  bounds = new Int32Array(128);
  private forms: readonly string[] = [];
  private bytes = Buffer.from(this.units.buffer);

  of(forms: readonly string[]): this {
    this.forms = forms;
    const text = forms.join("");
    if (text.length > this.units.length) {
      this.units = new Uint16Array(2 * text.length);
      this.bytes = Buffer.from(this.units.buffer);
    }
    this.bytes.write(text, "utf16le");
    if (2 * forms.length > this.bounds.length) this.bounds = new Int32Array(4 * forms.length);
    for (let token = 0, start = 0; token < forms.length; token++) {
      this.bounds[2 * token] = start;
      this.bounds[2 * token + 1] = start += forms[token].length;
    }
    return this;
  }

  at(token: number): string {
    return this.forms[token];
  }
}
