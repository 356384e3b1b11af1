import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import * as v from "valibot";
import { InputError } from "./errors.js";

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
  throw new InputError(`not valid JSON (${printParseErrorCode(errors[0].error)} on line ${line})`);
}
