import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import * as v from "valibot";
import { InputError } from "./errors.js";

const JSON_FAULTS: Record<string, string> = {
  PropertyNameExpected: "a name in double quotes is missing",
  ValueExpected: "a value is missing",
  ColonExpected: "a colon is missing",
  CommaExpected: "a comma is missing",
  CloseBraceExpected: "a } is missing",
  CloseBracketExpected: "a ] is missing",
  EndOfFileExpected: "there is more after the end",
  InvalidSymbol: "a name or a text needs double quotes",
  InvalidEscapeCharacter: "a backslash must be doubled, or in a path be a slash",
};

/** Returns the value if it fits the schema, and otherwise throws an error that names the field. */
export function validate<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = v.getDotPath(issue);
  const cause =
    issue.expected === "never" ? "unknown field" : issue.received === "undefined" ? "missing" : issue.message;
  throw new InputError(path ? `${path}: ${cause}` : cause);
}

/** Reads JSON that a person wrote: comments, trailing commas and a byte-order mark are allowed. */
export function parseJson(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true });
  if (errors.length === 0) return value;
  const line = text.slice(0, errors[0].offset).split("\n").length;
  const code = printParseErrorCode(errors[0].error);
  const cause =
    JSON_FAULTS[code] ??
    (code.startsWith("Unexpected")
      ? "a string, a number or a comment is not finished"
      : "something there is not JSON");
  throw new InputError(`not valid JSON on line ${line}: ${cause}`);
}
