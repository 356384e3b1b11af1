/** Only their neighbours say that `gox` goes with the noun `fel`, and `wiz` with the verb `dup`. */
export const TWO_CLASSES = {
  lessons: ["ka fel/N so", "mi dup/V ne"],
  text: [
    "fel",
    "dup",
    "ka fel so",
    "ka gox so",
    "mi dup ne",
    "mi wiz ne",
    "ka gox so mi dup ne",
    "mi wiz ne ka fel so",
  ],
};
