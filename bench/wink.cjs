// wink-nlp as a whole process: node wink.cjs FILE writes the file's text with its tags.
const { readFileSync } = require("node:fs");
const nlp = require("wink-nlp")(require("wink-eng-lite-web-model"), ["pos"]);

const tokens = nlp.readDoc(readFileSync(process.argv[2], "utf8")).tokens();
const tags = tokens.out(nlp.its.pos);
process.stdout.write(
  tokens
    .out()
    .map((form, index) => `${form}/${tags[index]}`)
    .join(" "),
);
