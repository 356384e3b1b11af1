import { re2js } from "../../libraries.js";

/** The answers that one test remembers. A corpus has few forms for its size, and fewer tags. */
const REMEMBERED = 50_000;

/**
 * Tests whole values against a regular expression, in time that is linear in their length. The flags are CQL's: `c`
 * ignores case, `d` ignores accents, and `l` takes the expression literally. It throws where the expression is bad.
 */
export function valueTest(expression: string, flags: string, isSet = false): (value: string) => boolean {
  const plain = (text: string): string =>
    (flags.includes("d") ? text.normalize("NFD").replace(/\p{Mn}/gu, "") : text).normalize();
  const { RE2JS } = re2js();
  const compiled = RE2JS.compile(
    flags.includes("l") ? RE2JS.quote(plain(expression)) : withLettersOfAnyScript(plain(expression)),
    flags.includes("c") ? RE2JS.CASE_INSENSITIVE : 0,
  );
  const answers = new Map<string, boolean>();
  return (value) => {
    let answer = answers.get(value);
    if (answer !== undefined) return answer;
    answer = (isSet ? value.split("|") : [value]).some((each) => compiled.testExact(plain(each)));
    if (answers.size === REMEMBERED) answers.clear();
    // A form that is cut out of its file would keep all that text alive.
    answers.set(structuredClone(value), answer);
    return answer;
  };
}

/** `\w` is ASCII in the library, which would miss `été` without a word of warning. */
function withLettersOfAnyScript(expression: string): string {
  const letters = String.raw`\pL\pM\pN_`;
  return expression.replace(/\[(?:\\.|\[:\w+:\]|[^\]\\])+\]|\\./g, (part) => {
    if (part[0] === "[") return part.replace(/\\./g, (escape) => (escape === "\\w" ? letters : escape));
    return part === "\\w" ? `[${letters}]` : part === "\\W" ? `[^${letters}]` : part;
  });
}
